// Puts edits before a person: what is in doubt, old beside new, and the command that accepts them.
import { isGreen } from '#checks';
import { type Finding, groupAlike, renderAlike } from '#guard';
import { count } from '#terminal';
import { localize } from '../accept/honesty';
import { describeUnproved, listRefactoringTitles } from '../refactorings/words';
import type { Repair } from '../state/proposal';
import { getLatest } from '../state/queries';
import type { Offer, RepairState } from '../state/state';
import { getScrubber } from '../state/workspace';

const MOST_DOUBTS_SHOWN = 10;

export interface Offered {
  offers: Offer[];
  /** What is in doubt, in those offers and in the edits that stand. */
  findings: Finding[];
  /** What `knack apply` takes. */
  patch: string;
}

export function describeOffers({ offers, findings, patch }: Offered, repair: Repair): string {
  const { state, step } = repair;
  const drafted = offers.flatMap(({ drafts, passes }) =>
    drafts
      ? [
          ...listRefactoringTitles(drafts.rules).map((title) => describeUnproved(title, state)),
          `Nobody has read ${count(drafts.count, 'drafted edit')}. The drafts ${describeEffect(passes)}, and may still be wrong.`,
        ]
      : [],
  );
  const passes = hasPassingOffer(offers, state);
  return [
    ...(findings.length > 0 ? describeDoubts(findings, passes, repair) : []),
    ...drafted,
    `See them: knack diff ${drafted.length > 0 ? '--by-rule ' : ''}${patch}`,
    `Accept them: knack apply ${patch}`,
    // A rollback would also take back the edits that are kept.
    ...(findings.length > 0 && patch === step.context.runId
      ? [`If they are wrong: knack rollback --reject ${step.context.runId}, and run it again.`]
      : []),
  ].join('\n');
}

export function hasPassingOffer(offers: readonly Offer[], state: RepairState): boolean {
  return isGreen(getLatest(state).checked) || offers.some(({ passes }) => passes);
}

function describeDoubts(findings: readonly Finding[], passes: boolean, { step }: Repair): string[] {
  const groups = groupAlike(getScrubber(step).value(findings.map((finding) => localize(finding, step))));
  const untold = groups.length - MOST_DOUBTS_SHOWN;
  return [
    `These edits ${describeEffect(passes)}, but are right only if you meant them:`,
    ...groups
      .slice(0, MOST_DOUBTS_SHOWN)
      .flatMap(renderAlike)
      .map((line) => `  ${line}`),
    ...(untold > 0 ? [`  and ${untold} more`] : []),
  ];
}

function describeEffect(passes: boolean): string {
  return passes ? 'make the checks pass' : 'mend some of the errors';
}
