// What a run did to the tree, read from its journal and snapshots.
import { editsAmong } from '../snapshot/edits';
import type { Change } from '../snapshot/folders';
import { isFileChange } from '../snapshot/restore';
import { type EditInterval, readRunChanges, type RunChanges } from '../snapshot/run-changes';
import { Scope } from '../snapshot/scope';
import { Tree } from '../snapshot/tree';
import type { FileChange } from './events';
import { childrenOf, type StoredRun } from './history';
import { RunState } from './state';

export function changesDuring(tree: Tree, state: RunState, intervals: readonly EditInterval[]): RunChanges {
  return readRunChanges(tree, intervals, new Scope(state.header.guard?.writes ?? []));
}

interface Work {
  inside: Change[];
  outside: Change[];
  /** Changed, but left to the user because their git commands touched it. */
  kept: Change[];
  /** Changed within `writes`, and not by the task that named its edits. */
  saved: Change[];
}

/** What a run's tasks changed, whether it was kept or not. Of an unfinished run, as far as its last checkpoint. */
export function workOf(tree: Tree, state: RunState): Work {
  const { intervals, worked, open } = state;
  const isWorking = open && (worked ?? Infinity) > intervals.length;
  const soFar = (isWorking && state.intervalUpTo(open.checkpoint)) || [];
  const { inside, outside, kept, saved } = changesDuring(
    tree,
    state,
    intervals.slice(0, worked).concat(soFar),
  );
  const all = [...inside, ...outside];
  return {
    inside: editsAmong(tree, inside, all),
    outside: editsAmong(tree, outside, all, { withIgnored: false }).filter(isFileChange),
    kept: editsAmong(tree, kept).filter(isFileChange),
    saved: editsAmong(tree, saved, saved, { withIgnored: false }).filter(isFileChange),
  };
}

/** Whether a patch could do again all that a run did: it moved no HEAD or index, and has no effect to undo. */
export function changesOnlyFiles(run: StoredRun): boolean {
  const { state, stateDir } = run;
  const hasEffects = (one: RunState): boolean =>
    one.finished.some(({ undo }) => undo) ||
    childrenOf(stateDir, one.header.runId).some((child) => hasEffects(child.state));
  return !hasEffects(state) && changesDuring(treeOf(run), state, state.intervals).moves.length === 0;
}

export function treeOf({ stateDir, root }: Pick<StoredRun, 'stateDir' | 'root'>): Tree {
  return new Tree(stateDir, root);
}

export function listFiles(changes: readonly Change[]): FileChange[] {
  const isFile = (entry: Change['before']) => entry !== undefined && entry.type !== 'folder';
  return changes.filter(isFileChange).map(({ path, before, after }) => ({
    path,
    kind: !isFile(before) ? 'added' : isFile(after) ? 'modified' : 'deleted',
  }));
}
