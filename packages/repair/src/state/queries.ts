// What can be read off a repair's state. Nothing here changes it.
import {
  type ErrorSite,
  findFailuresWith,
  isCertain,
  isDoubted,
  type KnownResult,
  listErrorsOf,
  listFailures,
} from '#checks';
import type { Finding } from '#guard';
import type { Draft, KeptEdit, RepairState, Stage } from './state';

export function getLatest({ stages }: RepairState): Stage {
  return stages.at(-1) ?? stages[0];
}

export function listEdits({ stages }: RepairState): KeptEdit[] {
  return stages.flatMap(({ edit }) => edit ?? []);
}

export function listDoubts(state: RepairState): Finding[] {
  const edits = listEdits(state);
  return edits.flatMap(({ doubts = [] }, index) =>
    doubts.filter(({ path }) => !edits.slice(index).some(({ restored }) => restored?.includes(path))),
  );
}

/** As Jest and Vitest word it. A snapshot whose test has gone may fail them too. */
export function isOfSnapshot({ test, message }: ErrorSite): boolean {
  return test === undefined
    ? /Snapshots:.* obsolete|Obsolete snapshots/.test(message)
    : /\.to\w+Snapshot\(|\bSnapshot\b.* mismatched/.test(message);
}

/** Also those that an agent has declined, since their tool can still update them. */
export function listStaleSnapshots(state: RepairState): ErrorSite[] {
  return listErrorsOf(getLatest(state).checked).filter(
    (error) => isOfSnapshot(error) && !state.chance.flaky.includes(error.id),
  );
}

export function listEditedPaths(state: RepairState): string[] {
  return listEdits(state).flatMap(({ changes }) => changes.map(({ path }) => path));
}

/** The errors that are still to be mended, as far as is known. */
export function listOpenErrors(state: RepairState): ErrorSite[] {
  const settled = new Set([...state.chance.flaky, ...state.turn.declined]);
  return listErrorsOf(getLatest(state).checked).filter(({ id }) => !settled.has(id));
}

/** The results that report any of those errors. */
export function listOpenFailures(state: RepairState): KnownResult[] {
  return findFailuresWith(listOpenErrors(state), getLatest(state).checked);
}

/** The drafts that the agent whose turn it is can be shown. */
export function listReadable(state: RepairState): Draft[] {
  return state.turn.hasDeclinedDrafts
    ? []
    : getLatest(state).unread.filter(({ status }) => status !== 'unlisted');
}

/** Whether an edit has mended no error, and is not wanted for another reason. */
export function isOnTrial(edit: KeptEdit): boolean {
  return edit.mended.length === 0 && !isWantedUnseen(edit);
}

/** No check need see the good of a correction, or of swapping two arguments of one type. */
export function isWantedUnseen({
  isCorrection,
  carried,
}: Pick<KeptEdit, 'isCorrection' | 'carried'>): boolean {
  return isCorrection === true || carried !== undefined;
}

/** While any error is certain, or a library's change explains it, the agent is called anyway, and the checks run again after it. */
export function mayBeChance(state: RepairState): boolean {
  const failures = listFailures(getLatest(state).checked);
  if (failures.some(isCertain) || listOpenErrors(state).some(({ cause }) => cause !== undefined))
    return false;
  return failures.some((failure) => failure.errors.some((error) => isDoubted(failure, error, state.chance)));
}

/** The index of the stage that has mended most, less what it has caused. Of equals, the earliest. */
export function findBestStage({ stages, chance }: RepairState): number {
  let score = 0;
  let best = { index: 0, score };
  for (const [index, { edit, caused, checked }] of stages.entries()) {
    if (!edit) continue;
    score += edit.mended.length + Number(isWantedUnseen(edit));
    score -= caused.filter(({ id }) => !chance.flaky.includes(id)).length;
    if (score > best.score && !checked.hidesErrors) best = { index, score };
  }
  return best.index;
}

/** The index of the latest stage that all the checks have run on, and that has no error of the repair's making. */
export function findHarmlessStage(state: RepairState): number {
  const stages = state.stages.slice(0, findBestStage(state) + 1);
  const caused = new Set(stages.slice(1).flatMap((stage) => stage.caused.map(({ id }) => id)));
  const isHarmless = ({ checked }: Stage) =>
    checked.isComplete && !checked.hidesErrors && !listErrorsOf(checked).some(({ id }) => caused.has(id));
  return Math.max(0, stages.findLastIndex(isHarmless));
}
