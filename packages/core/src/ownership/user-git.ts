// What the user did with git while a run had the tree. All that the run's own processes did not do is theirs.
import { join, posix, resolve } from 'node:path';
import { askGit, childOf, gitFolderOf, isWithin, listPaths } from '#disk';
import type { Change } from '../snapshot/folders';
import { readIndex, sameHead, sameHistory } from '../snapshot/repository';
import { isFileChange } from '../snapshot/restore';
import { type RepositoryMove, sameState, type UserGit } from '../snapshot/run-changes';
import { Scope } from '../snapshot/scope';
import { type Snapshot, Tree } from '../snapshot/tree';
import type { GitCall } from './git-trace';
import { type HistoryChange, readUserHistory } from './who-moved-head';
import { splitStaged } from './who-staged';

const MOST_COMMITS = 50;
const MOST_COMPARED = 100;
/** These record files. Every other command may replace them. */
const RECORDING = ['add', 'commit'];

interface Interval {
  from: Snapshot;
  /** The tree as it is now. */
  to: Snapshot;
  openedAt: number;
  writes: Scope;
  readCalls(): GitCall[];
}

export function findUserGit(tree: Tree, interval: Interval): UserGit[] {
  const ends = new Map(interval.to.repositories);
  const moves = interval.from.repositories.flatMap(([folder, before]) => {
    const after = ends.get(folder);
    return after && !sameHistory(before, after) ? { folder, before, after } : [];
  });
  if (moves.length === 0) return [];
  const calls = interval.readCalls().filter(({ endedAt }) => endedAt >= interval.openedAt);
  const changes = tree.folders.diff(interval.from.tree, interval.to.tree).filter(isFileChange);
  return moves.flatMap((move) => examine(tree, move, interval, { calls, changes }) ?? []);
}

function examine(
  tree: Tree,
  move: Required<RepositoryMove>,
  { writes, openedAt }: Interval,
  all: { calls: GitCall[]; changes: Change[] },
): UserGit | undefined {
  const { folder, before, after } = move;
  const path = join(tree.root, folder);
  const calls = all.calls.filter(({ worktree, name }) =>
    worktree ? resolve(worktree) === path : /^(init|clone)$/.test(name),
  );
  const inside = all.changes.filter((change) => isWithin(folder, change.path));
  const changes = new Map(inside.map((change) => [posix.relative(`/${folder}`, `/${change.path}`), change]));

  const history = readUserHistory(move, path, calls, openedAt);
  const staged = splitStaged(tree, {
    move,
    path,
    calls,
    hasOwnHead: !sameHead(before, after) && !history.movedHead,
    changedOutside: (file) => changes.has(file) && !writes.contains(childOf(folder, file)),
  });
  const commands = history.commands.length === 0 && staged.users.length > 0 ? ['add'] : history.commands;
  if (commands.length === 0) return undefined;

  const mayReplace = commands.some((command) => !RECORDING.includes(command));
  const touched = new Set([...staged.users, ...filesIn(history, path, before.commit)]);
  const dirty = mayReplace ? listDirty(path) : undefined;
  // A file that is now just as git has it may have been reset, whatever the commits say.
  const theirs = [...changes].filter(([file]) => touched.has(file) || dirty?.has(file) === false);
  const kept = mayReplace ? theirs : withoutUnchangedVersions(tree, path, theirs);
  const bookkeeping = inside.filter((change) => gitFolderOf(change.path) === `${folder}/.git`);
  return {
    folder,
    commands,
    movedHead: history.movedHead,
    paths: [...kept.map(([, change]) => change), ...bookkeeping].map((change) => change.path),
    ownStaged: staged.own.filter((file) => !touched.has(file)),
    replacedFiles: mayReplace && kept.some(([file]) => !gitFolderOf(file)),
  };
}

function filesIn({ commits, stashes }: HistoryChange, path: string, start: string | undefined): string[] {
  const list = (...trees: string[]) =>
    listPaths(path, ['diff-tree', '-r', '--root', '--no-commit-id', '--name-only', '-z', ...trees, '--']);
  return [
    ...commits.slice(-MOST_COMMITS).flatMap((commit) => (start ? list(start, commit) : list(commit))),
    // A stash's third parent has the untracked files.
    ...stashes.flatMap((stash) => [
      ...list(`${stash}^1`, stash),
      ...list(`${stash}^1`, `${stash}^2`),
      ...list(`${stash}^3`),
    ]),
  ];
}

/** The files of which git does not have the present version. */
export function listDirty(path: string): Set<string> {
  const rows = listPaths(path, [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=all',
    '--ignored=matching',
  ]);
  return new Set(rows.map((row) => row.slice(3)));
}

/** Where the user recorded the very version that the run found, what has become of the file since is not git's doing. */
function withoutUnchangedVersions(tree: Tree, path: string, files: [string, Change][]): [string, Change][] {
  if (files.length > MOST_COMPARED) return files;
  return files.filter(([file, { before }]) => {
    if (before?.type !== 'file') return true;
    const found = askGit(path, ['hash-object', '--stdin', `--path=${file}`], {
      input: tree.objects.read(before.hash),
    });
    return found !== askGit(path, ['rev-parse', '--verify', '--quiet', `:0:${file}`]);
  });
}

/**
 * The changes that throw away work which git does not have. `git restore` and `git clean` leave no other trace, and a
 * patch that holds such a change would throw the same work away again.
 */
export function findDiscards(tree: Tree, from: Snapshot, to: Snapshot, changes: readonly Change[]): string[] {
  const before = new Map(from.repositories).get('');
  const after = new Map(to.repositories).get('');
  const replaced = changes.filter((change) => change.before?.type === 'file');
  if (!before || !after || replaced.length === 0) return [];

  const kept = new Set(changes.map((change) => change.after?.hash));
  const gone = replaced.filter((change) => !change.after && !kept.has(change.before?.hash));
  const known = gone.length > 0 ? readIndex(tree.root, before, tree.objects) : undefined;
  const deleted = gone.filter(({ path }) => !known?.has(path));

  const wasRefreshed = before.index !== after.index && sameState(before, after);
  const dirty = wasRefreshed ? listDirty(tree.root) : undefined;
  const reverted = replaced.filter((change) => change.after && dirty?.has(change.path) === false);
  return [...deleted, ...reverted].map(({ path }) => path);
}

export function describeUserGit({ folder, commands }: UserGit): string {
  const typed = commands.map((command) => `"git ${command}"`).join(' and ');
  return `${typed} ran${folder ? ` in ${folder}` : ''} during the run, and was not the run's doing`;
}
