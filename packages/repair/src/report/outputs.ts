// The outputs of a repair, with the lines that a summary shows.
import { describeOld, distinctErrors, listErrorsOf } from '#checks';
import type { TaskOutcome } from '#core';
import { groupBy } from '#disk';
import { nameSome, oneLine } from '#terminal';
import { listUntyped } from '../refactorings/untyped';
import { describeRule, reportAbstentions } from '../rules/abstentions';
import { describeExtent } from '../state/causes';
import type { Repair } from '../state/proposal';
import { getLatest, listEdits, type RepairState } from '../state/state';
import { getScrubber } from '../state/workspace';
import { describeMenders, publishSite, reportCauses, type ReportedCause } from './causes';
import { describePlaces, warnOfUndone, warnOfUntyped } from '../refactorings/words';

const MOST_LEFT = 1000;
const MOST_CAUSES_TOLD = 15;

interface Ending {
  outcome: 'passed' | 'flaky' | 'fixed' | 'partial' | 'failed';
  by?: string;
  idle?: true;
  [output: string]: unknown;
}

export function reportEnding(ending: Ending, repair: Repair): TaskOutcome {
  const { state, step } = repair;
  const { checked } = getLatest(state);
  warnOfUndoing(repair);
  const old = distinctErrors(checked.results.flatMap((result) => result.old ?? []));
  for (const note of describeOld(old)) step.context.logger.warn(note);

  const untyped = listUntyped(state, step).map(({ path, line, title }) => ({ path, line, title }));
  for (const note of [...(ending.outcome === 'failed' ? [] : warnOfUndone(state)), ...warnOfUntyped(untyped)])
    step.context.logger.warn(note);

  const causes = reportCauses(repair);
  const mended = listMended(causes);
  const closing = mended.length > 0 ? undefined : describeOutcome(ending, state, old.length > 0);
  const withdrawn = state.experience.withdrawn
    .filter(({ isOld }) => !isOld)
    .map((rule) => `withdrawn, as a draft was corrected: the rule ${describeRule(rule)}`);
  const abstained = Object.keys(state.abstained).length > 0 ? reportAbstentions(state.abstained) : undefined;
  const log = [...listSetbacks(state), ...withdrawn, ...mended, ...(closing ? [closing] : [])];
  const left = listErrorsOf(checked).slice(0, MOST_LEFT).map(publishSite);
  return {
    outputs: {
      ...ending,
      ...getScrubber(step).value({
        causes,
        left,
        log,
        abstained,
        untyped: untyped.length > 0 ? untyped : undefined,
      }),
    },
    artifacts: step.listArtifacts(),
  };
}

/** Attempts that ended alike share a line. */
function listSetbacks({ setbacks }: RepairState): string[] {
  const told = setbacks.filter(({ isKept }) => !isKept);
  return [...groupBy(told, ({ outcome }) => outcome)].map(([outcome, [{ by }, ...others]]) => {
    const again = others.length > 0 ? ` and ${others.length} more` : '';
    return `${by}${again}: ${outcome}`;
  });
}

/** What is left stands in the task's error. */
function listMended(causes: readonly ReportedCause[]): string[] {
  const lines = causes
    // A failure with no place has no title worth a line.
    .filter(({ mended, places, sites }) => mended && (places ?? sites.some(({ file, test }) => file ?? test)))
    .map(({ title, errors, places, projects, ...cause }) => {
      const extent = places
        ? `: ${describePlaces({ places, projects })}`
        : ` (${describeExtent(errors, projects)})`;
      return `mended ${describeMenders(cause)}: ${oneLine(title, places ? 300 : 120)}${extent}`;
    });
  const untold = lines.length - MOST_CAUSES_TOLD;
  return untold > 0 ? [...lines.slice(0, MOST_CAUSES_TOLD), `and ${untold} more causes`] : lines;
}

function describeOutcome(
  { outcome, by, idle }: Ending,
  { turn }: RepairState,
  hasOldErrors: boolean,
): string | undefined {
  if (outcome === 'fixed') return `fixed by ${by}`;
  if (outcome === 'flaky') return 'flaky, not fixed: the checks passed again with no change';
  if (outcome !== 'passed') return undefined;
  if (turn.seen.length > 0) return 'the checks pass now, with no edit of the repair';
  if (idle) return 'there was no task to run';
  return hasOldErrors ? 'nothing new fails' : 'the checks pass already';
}

function warnOfUndoing({ state, step, branch }: Repair): void {
  const changes = step.tree.join(listEdits(state).flatMap((edit) => edit.changes));
  const paths = branch?.findUndoings(changes).map(({ path }) => path) ?? [];
  if (!branch || paths.length === 0) return;
  const [subject] = branch.listSubjects(paths);
  step.context.logger.warn(
    `The repair undoes a change that this branch made to ${nameSome(paths)}${subject ? ` ("${subject}")` : ''}. Make sure that the change was a mistake.`,
  );
}
