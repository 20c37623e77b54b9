// Writes to a repository: the only ones that we make.
import { rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { git, replaceFile, unlessMissing } from '#disk';
import { Objects } from './objects';
import { readIndex, Repository, type RepositoryState } from './repository';

export const ROLLBACK_REASON = 'knack: rollback';

export function keepCommit(folder: string, ref: string, commit: string): void {
  git(folder, ['update-ref', ref, commit]);
}

export function resetHead(folder: string, { branch, commit }: RepositoryState): void {
  const reason = ['-m', ROLLBACK_REASON];
  if (branch) {
    git(folder, commit ? ['update-ref', ...reason, branch, commit] : ['update-ref', '-d', branch]);
    git(folder, ['symbolic-ref', ...reason, 'HEAD', branch]);
  } else if (commit) {
    git(folder, ['update-ref', ...reason, '--no-deref', 'HEAD', commit]);
  }
}

/** An `index.lock` made since `lockedSince` that outlasts a short wait was left by a task we ended. */
export async function resetIndex(
  folder: string,
  state: RepositoryState,
  objects: Objects,
  lockedSince: number,
) {
  const { indexFile } = Repository.open(folder);
  const lock = `${indexFile}.lock`;
  const lockedAt = () => statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
  for (let tries = 0; tries < 20 && lockedAt(); tries++) await sleep(50);
  if ((lockedAt() ?? Infinity) < lockedSince) throw new Error(`${lock} is held by another git process.`);
  rmSync(lock, { force: true });

  for (const blob of state.blobs)
    git(folder, ['hash-object', '-w', '--no-filters', '--stdin'], { input: objects.read(blob) });
  if (!state.index) return rmSync(indexFile, { force: true });
  const { mode } = unlessMissing(() => statSync(indexFile)) ?? statSync(join(dirname(indexFile), 'HEAD'));
  replaceFile(indexFile, objects.read(state.index), { mode });
}

/** Puts back some entries of the index, and leaves the rest as they are. */
export function resetEntries(
  folder: string,
  state: RepositoryState,
  objects: Objects,
  files: readonly string[],
): void {
  for (const blob of state.blobs)
    git(folder, ['hash-object', '-w', '--no-filters', '--stdin'], { input: objects.read(blob) });
  const entries = readIndex(folder, state, objects);
  git(folder, ['update-index', '--force-remove', '-z', '--stdin'], {
    input: files.map((file) => `${file}\0`).join(''),
  });
  const rows = files.flatMap((file) => entries.get(file)?.map((entry) => `${entry}\t${file}\0`) ?? []);
  git(folder, ['update-index', '-z', '--index-info'], { input: rows.join('') });
}
