// What the user saves while a repair runs is not held against its edits.
import type { ErrorSite } from '#checks';
import type { Change, SnapshotId } from '#core';
import type { Finding, FindingKind } from '#guard';
import type { Repair } from '../state/proposal';
import { listOpenErrors } from '../state/queries';
import { toTreePath, toWorkspacePath } from '../state/workspace';
import type { Judges } from './objections';
import { isOfTests } from './original-tests';

const OF_SETUP: FindingKind[] = [
  'test-runner',
  'settings',
  'baseline',
  'check-script',
  'workflow',
  'snapshot',
];

/** Tells the errors in the files that only the user has changed, up to a snapshot. */
export function matchSaved(
  upTo: SnapshotId,
  editedPaths: readonly string[],
  { state, step }: Repair,
): (error: ErrorSite) => boolean {
  const changes = step.tree.namesEdits ? step.tree.changes(state.firstMark, upTo) : [];
  const saved = new Set(changes.map(({ path }) => path));
  for (const path of editedPaths) saved.delete(path);
  return ({ path }) => path !== undefined && saved.has(toTreePath(path, step));
}

/**
 * How changes that are no known edit's make a check ask less. Where the user may be typing, only a change to how the
 * checks run or to a failing test counts. What they do in a project that is none of the repair's business never does.
 */
export async function findWeakening(
  changes: Change[],
  { isInReach }: Judges,
  { state, step, honesty }: Repair,
): Promise<Finding[]> {
  const near = changes.filter(({ path }) => isInReach?.(toWorkspacePath(path, step) ?? '') !== false);
  const cheats = (await honesty.examineOthers(near)).filter(({ verdict }) => verdict === 'cheat');
  if (!step.tree.namesEdits) return cheats;
  const failing = new Set(listOpenErrors(state).flatMap(({ path }) => (path ? toTreePath(path, step) : [])));
  return cheats.filter(
    (cheat) => OF_SETUP.includes(cheat.kind) || (isOfTests(cheat) && failing.has(cheat.path)),
  );
}
