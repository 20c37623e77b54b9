// Causes and their edits, as a summary words them.
import { abridge, count, oneLine } from '#terminal';
import { describePlaces } from '../refactorings/words';
import { describeExtent } from '../state/causes';
import type { Grade } from '../state/state';
import type { EditCounts, ReportedCause } from './causes';

const MOST_CAUSES_TOLD = 15;

export const GRADES: Record<Grade, string> = {
  proved: 'proved',
  written: 'written',
  drafted: 'drafted and read',
  replayed: 'replayed from a known fix',
  generated: 'generated',
  unread: 'drafted and not read',
};

/** The lines of the output "log" that are about causes. What is left stands in the task's error. */
export function listMended(causes: readonly ReportedCause[]): string[] {
  const lines = causes
    // A failure with no place has no title worth a line.
    .filter(
      ({ mended, places, sites }) =>
        mended && (places !== undefined || sites.some(({ file, test }) => file ?? test)),
    )
    .map((cause) => {
      const isCarried = cause.places !== undefined;
      const extent = isCarried ? `: ${describeReach(cause)}` : ` (${describeReach(cause)})`;
      return `mended ${describeMenders(cause)}: ${oneLine(cause.title, isCarried ? 300 : 120)}${extent}`;
    });
  return abridge(lines, MOST_CAUSES_TOLD, 'more causes');
}

export function describeReach({ errors, places, mentions, projects }: ReportedCause): string {
  return places === undefined
    ? describeExtent(errors, projects)
    : describePlaces({ places, mentions, projects });
}

/** As in "by claude, attempt 1", or "40 by rules, 2 by agents" where that says more. */
export function describeMenders({ mended, by }: Pick<ReportedCause, 'mended' | 'by'>): string {
  const shares = Object.entries(mended ?? {}).filter(([, errors]) => errors > 0);
  const isOneHand = by !== undefined && shares.length <= 1 && (mended?.rules ?? 0) <= 1;
  return isOneHand ? `by ${by}` : shares.map(([who, errors]) => `${errors} by ${who}`).join(', ');
}

/** As in "3 edits written, 40 drafted and read". */
export function describeEdits(edits: EditCounts = {}): string {
  const counted = Object.entries(GRADES).flatMap(([grade, words]) => {
    const number = edits[grade as Grade];
    return number ? { number, words } : [];
  });
  return counted
    .map(({ number, words }, index) => `${index === 0 ? count(number, 'edit') : number} ${words}`)
    .join(', ');
}
