// Doubtful edits that would help. They are kept out of the repair, and put before a person if it fails without them.
import type { Change } from '#core';
import type { Finding } from '#guard';
import type { RepairStep } from '../step';
import type { Honesty } from './honesty';

const MOST_SHOWN = 20;

/** It is JSON. */
export interface Offer {
  changes: Change[];
  findings: Finding[];
  /** Every check passed with it. */
  passes: boolean;
}

/** Puts on the tree the offers that still fit, the latest first, and gives those. */
export function applyOffers(offers: readonly Offer[], { tree }: RepairStep): Offer[] {
  return offers.toReversed().filter(({ changes }) => tree.put(changes));
}

/** `id` is what `knack apply` takes. */
export function describeOffers(offers: readonly Offer[], id: string, honesty: Honesty): string {
  const findings = offers.flatMap((offer) => offer.findings);
  const lines = honesty.list(findings.slice(0, MOST_SHOWN)).flatMap((line, index) => {
    const { code, kind } = findings[index] as Finding;
    return [`  ${line} (${kind})`, ...(code ? [`    ${code}`] : [])];
  });
  const effect = offers.some(({ passes }) => passes) ? 'make the checks pass' : 'mend some of the errors';
  return [
    `These edits ${effect}, but are right only if you meant them:`,
    ...lines,
    ...(findings.length > MOST_SHOWN ? [`  and ${findings.length - MOST_SHOWN} more`] : []),
    `See them: knack diff ${id}`,
    `Accept them: knack apply ${id}`,
  ].join('\n');
}
