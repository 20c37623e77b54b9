import { join } from 'node:path';
import { askGit, childOf } from '#disk';
import type { Change } from './folders';
import type { RepositoryMove } from './run-changes';

/**
 * Whether a run's edits got into a commit or the index. If they did not, taking them out of the tree needs no
 * move of HEAD, and a commit that the user made meanwhile can stay.
 */
export function holdsEdits(
  root: string,
  { folder, before, after }: RepositoryMove,
  edits: readonly Change[],
) {
  if (!before.commit || !after || before.branch !== after.branch) return true;
  const list = (...args: string[]) => askGit(join(root, folder), args)?.split('\0');
  const recorded = list('diff-index', '--cached', '--name-only', '-z', before.commit);
  const status = list('status', '--porcelain', '-z', '--no-renames', '--untracked-files=all');
  if (!recorded || !status) return true;
  const unstaged = new Set(status.filter((row) => row[1] !== ' ').map((row) => row.slice(3)));
  const edited = new Set(edits.map(({ path }) => path));
  return recorded.some((path) => !unstaged.has(path) && edited.has(childOf(folder, path)));
}

/** The tip of the branch that the run began on, if HEAD has left that branch and the tip has moved. */
export function strandedTip(root: string, { folder, before, after }: RepositoryMove, branchNow?: string) {
  if (!before.branch || before.branch === branchNow) return undefined;
  const ask = (...args: string[]) => askGit(join(root, folder), args);
  const commit = ask('rev-parse', '-q', '--verify', before.branch);
  if (!commit || commit === before.commit) return undefined;
  const isRuns = !!after?.commit && ask('merge-base', '--is-ancestor', commit, after.commit) !== undefined;
  return { commit, isRuns };
}
