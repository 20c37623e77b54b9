// Writes what has happened into the state.
import {
  type ErrorSite,
  hasFailed,
  hashErrors,
  hasPassed,
  isGreen,
  listErrorsOf,
  listFailures,
  pickCaused,
  type Recheck,
  recheck,
  subtractErrors,
} from '#checks';
import { takeBack } from '../accept/accept';
import { matchSaved } from '../accept/saves';
import { listRules, spreadDrafts } from '../drafts/draft';
import type { Repair } from '../state/proposal';
import { getLatest, listEditedPaths, listEdits } from '../state/queries';
import type { Draft, KeptEdit, RepairState, Stage } from '../state/state';
import { toTreePath } from '../state/workspace';

type Checked = Omit<Recheck, 'synced'>;

export function addStage(edit: KeptEdit, drafts: Draft[] | undefined, after: Checked, repair: Repair): void {
  const { state } = repair;
  const before = getLatest(state);
  const unread = drafts ? spreadDrafts([...before.unread, ...drafts]) : before.unread;
  state.stages.push({ checked: after.checked, edit, caused: [], unread });
  noteErrors(before, after, repair);
  state.spent = [];
}

/** A save moves the errors in its file, and may mend them. No check runs while any is known to be left. */
export async function followSaves(repair: Repair): Promise<void> {
  const { state, step } = repair;
  const stage = getLatest(state);
  if (!step.tree.namesEdits || state.halt?.type === 'weakened') return;
  const withErrors = new Set(
    listErrorsOf(stage.checked).flatMap(({ path }) => (path ? toTreePath(path, step) : [])),
  );
  const saves = step.tree.changes(stage.checked.mark, step.tree.takeSnapshot());
  if (!saves.some(({ path }) => withErrors.has(path))) return;
  const request = { addressed: [], mayMendElsewhere: false, depth: 'screen' } as const;
  const after = await recheck(stage.checked, request, step.round);
  if (after.checked.isComplete) updateStage(after, repair);
  else stage.checked = after.checked;
}

/** The checks have run again, with no edit of ours. What is gone was mended by the latest edit, or else by a save. */
export function updateStage(after: Checked, repair: Repair): void {
  const { state, step } = repair;
  const stage = getLatest(state);
  const before = { ...stage };
  const { mended, fresh, returned } = after.comparison;
  stage.checked = after.checked;
  if (!before.checked.isComplete) stage.edit?.mended.push(...mended);
  noteErrors(before, after, repair);
  if (mended.length + fresh.length + returned.length > 0) state.spent = [];

  if (!before.checked.isComplete || before.checked.mark.content !== after.checked.mark.content) return;
  const failedBefore = new Set(before.checked.results.filter(hasFailed).map(({ id }) => id));
  for (const { command } of after.checked.results.filter(
    (result) => hasPassed(result) && failedBefore.has(result.id),
  )) {
    step.context.logger.warn(`\`${command}\` is flaky: it failed, and passed, on the same files.`);
    state.hasPassedByChance = true;
  }
}

/** Takes back the edits after a stage. */
export async function goBack(index: number, { state, step }: Repair): Promise<void> {
  const edits = state.stages.splice(index + 1).flatMap(({ edit }) => edit ?? []);
  if (edits.length === 0) return;
  state.library.undone.push(
    ...edits.flatMap(({ carried = [] }) => carried.filter(({ isDraft }) => !isDraft)),
  );
  const changes = step.tree.join(edits.flatMap((edit) => edit.changes));
  await takeBack(changes, { mayHoldSaves: edits.some(({ mayHoldSaves }) => mayHoldSaves) }, step);
}

/** Nobody is left to read the drafts, so they are taken back, with the edits that stand on them, and held for a person. */
export async function offerDrafts(repair: Repair): Promise<void> {
  const { state, step } = repair;
  const { checked, unread } = getLatest(state);
  const lastRead = state.stages.findLastIndex((stage) => stage.unread.length === 0);
  const edits = listEdits(state).slice(lastRead);
  const changes = step.tree.join(edits.flatMap((edit) => edit.changes));
  const count = unread.filter(({ isFurther }) => !isFurther).length || unread.length;
  state.offers.push({
    changes,
    findings: edits.flatMap(({ doubts = [] }) => doubts),
    passes: isGreen(checked),
    drafts: { count, rules: listRules(unread), edits },
  });
  await goBack(lastRead, repair);
}

export function noteFailedProjects(state: RepairState, errors: readonly ErrorSite[]): void {
  const tasks = listFailures(getLatest(state).checked).flatMap(({ task }) => task ?? []);
  const projects = [...tasks, ...errors].flatMap(({ project }) => project ?? []);
  state.failedProjects = [...new Set([...state.failedProjects, ...projects])];
}

function noteErrors(before: Stage, { checked, comparison, lines }: Checked, repair: Repair): void {
  const { state } = repair;
  const edits = listEdits(state);
  let returned = comparison.returned;
  for (const edit of edits.toReversed()) {
    if (returned.length === 0) break;
    const { mended } = edit;
    edit.mended = subtractErrors(mended, returned);
    returned = subtractErrors(returned, mended);
  }
  const mended = edits.flatMap((edit) => edit.mended);
  const isInSave = matchSaved(checked.mark, listEditedPaths(state), repair);
  getLatest(state).caused.push(...pickCaused(comparison, mended, lines).filter((error) => !isInSave(error)));

  // An error that outlasts an edit has come twice, and is no matter of chance. Nor is a test that fails on in another way.
  const identify = ({ id, check, test }: ErrorSite) => (test === undefined ? id : `${check} ${test}`);
  const earlier = new Set([...listErrorsOf(before.checked), ...comparison.returned].map(identify));
  const steady = checked.isComplete
    ? listErrorsOf(checked).filter((error) => earlier.has(identify(error)))
    : [];
  state.chance.confirmed = [...new Set([...state.chance.confirmed, ...steady.map(({ id }) => id)])];
  state.turn.seen.push(hashErrors(before.checked));
  state.needsFullRound &&= !checked.isComplete;
  noteFailedProjects(state, listErrorsOf(checked));
}
