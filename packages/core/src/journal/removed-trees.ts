// The state of git worktrees that have been removed. All worktrees of a repository share one state folder.
import { existsSync, rmSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { listFolder, listPaths, readIfThere, replaceFile, treeFolder, treeLockFolder } from '#disk';
import { holdersOf } from '../process/lock';
import { dropRescue, rescuesOf } from '../snapshot/rescue';
import { Tree } from '../snapshot/tree';
import { compact } from './compact';
import { isFinished, listRuns, removeRun } from './history';

/** Names the tree of a folder that has rescues left, and perhaps no run to name it. */
const ROOT_FILE = 'root';

interface Freed {
  roots: string[];
  removedRuns: number;
}

/** Their finished runs and snapshots go. A rescue may be the only copy of something, so it stays unless asked. */
export function freeRemovedTrees(place: { stateDir: string; root: string }, { rescues = false } = {}): Freed {
  const { stateDir } = place;
  const folders = listFolder(join(stateDir, 'trees')).map((name) => join(stateDir, 'trees', name));
  if (folders.every((folder) => folder === treeFolder(stateDir, place.root)))
    return { roots: [], removedRuns: 0 };

  let isAllRead = true;
  const runs = [...listRuns(stateDir, () => (isAllRead = false))];
  // A journal that we cannot read may be of an unfinished run in any tree.
  if (!isAllRead) return { roots: [], removedRuns: 0 };
  const noted = folders.flatMap((folder) => readIfThere(join(folder, ROOT_FILE)) ?? []);
  const known = new Set([...runs.map(({ root }) => root), ...noted.map((root) => resolve(stateDir, root))]);
  // Git still lists a worktree whose disk is not mounted.
  const listed = listPaths(place.root, ['worktree', 'list', '--porcelain', '-z']);
  const roots = [...known].filter(
    (root) =>
      !existsSync(root) &&
      !listed.includes(`worktree ${root}`) &&
      holdersOf(treeLockFolder(stateDir, root)).length === 0,
  );

  let removedRuns = 0;
  for (const root of roots) {
    const tree = new Tree(stateDir, root);
    const own = runs.filter((run) => run.root === root);
    const finished = own.filter(isFinished);
    replaceFile(join(treeFolder(stateDir, root), ROOT_FILE), relative(stateDir, root));
    for (const { state } of finished) removeRun(stateDir, state.header.runId);
    removedRuns += finished.length;
    if (rescues) for (const id of rescuesOf(tree)) dropRescue(tree, id);
    if (finished.length < own.length || rescuesOf(tree).length > 0) compact(tree, 0);
    else rmSync(treeFolder(stateDir, root), { recursive: true, force: true });
  }
  return { roots, removedRuns };
}
