// What a read-only check of the branch saw. A repair that follows on the same tree starts from it, and need not run it again.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { checkVersion, readIfThere, replaceFile, treeFolder, type WorkspacePaths } from '#disk';
import type { TaskRun } from '../nx/targets';
import { haveChangedSince } from '../packages/install';

const VERSION = 1;
/** Checks read what git ignores too, so their result does not keep. */
const FRESH_MS = 10 * 60_000;

export type SeenRun = TaskRun & { isRepeated?: boolean };

interface LastFailure {
  version: number;
  /** Of the tree and of what was asked. */
  key: string;
  at: number;
  runs: SeenRun[];
}

export function keepFailure(place: WorkspacePaths, key: string, runs: SeenRun[]): void {
  if (runs.every(({ exitCode }) => exitCode === 0)) return rmSync(fileOf(place), { force: true });
  const last: LastFailure = { version: VERSION, key, at: Date.now(), runs };
  replaceFile(fileOf(place), JSON.stringify(last), { durable: false });
}

/** It serves once. */
export function takeFailure(place: WorkspacePaths, key: string): SeenRun[] | undefined {
  const text = readIfThere(fileOf(place));
  rmSync(fileOf(place), { force: true });
  // It is not synced, so a power cut can leave it cut short.
  if (!text?.endsWith('}')) return undefined;
  const last = JSON.parse(text) as LastFailure;
  checkVersion(last.version, VERSION, fileOf(place));
  const isFresh = Date.now() - last.at < FRESH_MS && !haveChangedSince(place.workspace, last.at);
  return last.key === key && isFresh ? last.runs : undefined;
}

function fileOf({ stateDir, root }: WorkspacePaths): string {
  return join(treeFolder(stateDir, root), 'last-failure.json');
}
