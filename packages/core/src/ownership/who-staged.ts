// Who changed each entry of the index.
import { statSync } from 'node:fs';
import { posix } from 'node:path';
import { listPaths } from '#disk';
import { readIndex, Repository } from '../snapshot/repository';
import type { RepositoryMove } from '../snapshot/run-changes';
import { Tree } from '../snapshot/tree';
import type { GitCall } from './git-trace';

/** These stage only what they name, unless a flag or a pattern says more. */
const NAMING = /^(add|stage|commit|mv|rm|update-index|restore)$/;
const SWEEPING =
  /^(checkout|switch|reset|merge|pull|rebase|stash|cherry-pick|revert|am|apply|read-tree|sparse-checkout|submodule.*|init|clone|bisect)$/;
const EVERYTHING =
  /^(-[a-zA-Z]*[Aau][a-zA-Z]*|--all|--update|--stdin|--index-info|--pathspec-from-file.*|(.*\/)?\.\.?\/?|:.*)$|^\S*[*?[]\S*$/;
/** Git writes the index just before it ends, and a file's time is only as fine as the kernel's tick. */
const CLOCK_SLACK_MS = 50;

interface Staging {
  move: Required<RepositoryMove>;
  /** The repository's folder on disk. */
  path: string;
  calls: readonly GitCall[];
  /** HEAD moved, and the run moved it. */
  hasOwnHead: boolean;
  /** Whether a file of the repository has changed outside the run's `writes`. */
  changedOutside(file: string): boolean;
}

/** The files whose entries changed, from the repository's folder. */
export function splitStaged(tree: Tree, staging: Staging): { own: string[]; users: string[] } {
  const { move, path } = staging;
  if (move.before.staged === move.after.staged) return { own: [], users: [] };
  const before = readIndex(path, move.before, tree.objects);
  const after = readIndex(path, move.after, tree.objects);
  const all = new Set([...before.keys(), ...after.keys()]);
  const changed = [...all].filter((file) => String(before.get(file)) !== String(after.get(file)));
  const isOwn = ownerTest(staging);
  return { own: changed.filter(isOwn), users: changed.filter((file) => !isOwn(file)) };
}

function ownerTest({ path, calls, hasOwnHead, changedOutside }: Staging): (file: string) => boolean {
  const writers = calls.filter(({ name }) => NAMING.test(name) || SWEEPING.test(name));
  const uncommitted = hasOwnHead
    ? new Set(listPaths(path, ['diff-index', '--cached', '--name-only', '-z', 'HEAD', '--']))
    : undefined;
  const names = new Set(writers.flatMap(({ args }) => args.map((arg) => posix.basename(arg))));
  const hasSwept = writers.some(isSweeping);

  const lastOwnAt = calls.reduce((latest, { endedAt }) => Math.max(latest, endedAt), 0);
  const writtenAt = statSync(Repository.open(path).indexFile, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const wasWrittenSince = writtenAt > lastOwnAt + CLOCK_SLACK_MS;
  const unstaged = new Set(
    hasSwept && wasWrittenSince ? listPaths(path, ['diff', '--name-only', '--no-relative', '-z']) : [],
  );

  return (file) => {
    if (uncommitted && !uncommitted.has(file)) return true;
    if (file.split('/').some((name) => names.has(name))) return true;
    if (!hasSwept) return false;
    // A mere `git status` writes the index too, so only a version that would be missed is taken for the user's.
    return !wasWrittenSince || !(unstaged.has(file) || changedOutside(file));
  };
}

function isSweeping({ name, args }: GitCall): boolean {
  const namesFiles = NAMING.test(name) || args.includes('--');
  return !namesFiles || args.some((arg, at) => args[at - 1] !== '-C' && EVERYTHING.test(arg));
}
