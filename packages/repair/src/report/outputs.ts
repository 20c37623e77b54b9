// The outputs of a repair, with the lines that a summary shows.
import { type CheckedTree, describeOld, distinctErrors, isGreen, listErrorsOf } from '#checks';
import type { TaskOutcome } from '#core';
import { groupBy } from '#disk';
import { count, nameSome, oneLine } from '#terminal';
import { warnOfUnshown } from '../drafts/reading';
import { listUntyped } from '../refactorings/untyped';
import { warnOfGenerated, warnOfPlaces, warnOfUndone } from '../refactorings/words';
import { describeRule, reportAbstentions } from '../rules/abstentions';
import type { Repair } from '../state/proposal';
import { getLatest, listEdits } from '../state/queries';
import type { KeptEdit, RepairState } from '../state/state';
import { getScrubber } from '../state/workspace';
import { listMended } from './cause-words';
import { countEdits, publishSite, reportCauses } from './causes';
import { writeRecord } from './record';

const MOST_LEFT = 1000;

interface Ending {
  outcome: 'passed' | 'flaky' | 'fixed' | 'partial' | 'failed';
  by?: string;
  idle?: true;
  [output: string]: unknown;
}

/** `unread` are the edits that are only offered. */
export async function reportEnding(
  ending: Ending,
  repair: Repair,
  unread: KeptEdit[] = [],
): Promise<TaskOutcome> {
  const { state, step } = repair;
  const { checked } = getLatest(state);
  warnOfUndoing(repair);
  const old = distinctErrors(checked.results.flatMap((result) => result.old ?? []));
  for (const note of describeOld(old)) step.context.logger.warn(note);

  const untyped = listUntyped(state, step).map(({ path, line, title }) => ({ path, line, title }));
  const notes = [
    ...(ending.outcome === 'failed' ? [] : [...warnOfUndone(state), ...warnOfUnshown(state)]),
    ...(await warnOfLeftovers(repair)),
  ];
  for (const note of notes) step.context.logger.warn(note);

  const makers = writeRecord(unread, repair);
  const causes = reportCauses(makers, repair);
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
        remarks: state.remarks.length > 0 ? state.remarks : undefined,
        notes: notes.length > 0 ? notes : undefined,
        causes,
        edits: countEdits(makers),
        checked: isGreen(checked) ? describeChecks(checked) : undefined,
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

/** As in "build in 5 projects, `npm test`". */
function describeChecks({ results }: CheckedTree): string | undefined {
  const byName = groupBy(results, ({ task, command }) => task?.target ?? `\`${command}\``);
  const names = [...byName].map(([name, runs]) =>
    runs[0].task ? `${name} in ${count(runs.length, 'project')}` : name,
  );
  return names.sort().join(', ') || undefined;
}

/** The places that may need an edit and have had none, and what else may be amiss with edits that a person is to get. */
async function warnOfLeftovers(repair: Repair): Promise<string[]> {
  const { state, step, library } = repair;
  const mentions = await library.listMentions();
  const left = mentions
    .flatMap((found) => found.left)
    .map(({ path, line, change }) => ({ path, line, title: change.title }));
  const fault = listEdits(state).findLast(({ formatFault }) => formatFault)?.formatFault;
  return [
    ...warnOfPlaces([...listUntyped(state, step), ...left], step),
    ...warnOfGenerated(mentions.flatMap(({ generated }) => generated)),
    ...(fault ? [`Some edits may not be formatted, as the formatter failed: ${oneLine(fault)}`] : []),
  ];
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
