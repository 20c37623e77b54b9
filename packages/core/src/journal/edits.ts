// What a run did to the tree, read from its journal and snapshots.
import type { Change } from '../snapshot/folders';
import { isFileChange } from '../snapshot/restore';
import { type EditInterval, editsAmong, readRunChanges, type RunChanges } from '../snapshot/run-changes';
import { Scope } from '../snapshot/scope';
import { Tree } from '../snapshot/tree';
import type { FileChange } from './events';
import type { StoredRun } from './history';
import { RunState } from './state';

export function changesDuring(tree: Tree, state: RunState, intervals: readonly EditInterval[]): RunChanges {
  return readRunChanges(tree, intervals, new Scope(state.header.guard?.writes ?? []));
}

/** What a run's tasks changed, whether it was kept or not. Of an unfinished run, as far as its last checkpoint. */
export function workOf(tree: Tree, state: RunState): { inside: Change[]; outside: Change[] } {
  const { intervals, worked, open } = state;
  const soFar =
    open && (worked ?? Infinity) > intervals.length ? [{ from: open.from, to: open.checkpoint }] : [];
  const { inside, outside } = changesDuring(tree, state, [...intervals.slice(0, worked), ...soFar]);
  const all = [...inside, ...outside];
  return {
    inside: editsAmong(tree, inside, all),
    outside: editsAmong(tree, outside, all).filter(isFileChange),
  };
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
