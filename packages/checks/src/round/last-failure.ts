// What a read-only check of the branch saw. A repair that follows on the same tree starts from it, and need not run it again.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readIfThere, replaceFile, treeFolder, type WorkspacePaths } from '#disk';
import { haveChangedSince } from '../packages/install';
import { type CheckResult, hasPassed, toStorable } from '../judge/result';

const VERSION = 2;
/** Checks read what git ignores too, so their result does not keep. */
const FRESH_MS = 10 * 60_000;

interface LastFailure {
  version: number;
  /** Of the tree and of what was asked. */
  key: string;
  at: number;
  results: CheckResult[];
}

export function keepFailure(place: WorkspacePaths, key: string, results: CheckResult[]): void {
  if (results.every(hasPassed)) return rmSync(fileOf(place), { force: true });
  const last: LastFailure = { version: VERSION, key, at: Date.now(), results: results.map(toStorable) };
  replaceFile(fileOf(place), JSON.stringify(last), { durable: false });
}

/** It serves once. */
export function takeFailure(place: WorkspacePaths, key: string): CheckResult[] | undefined {
  const text = readIfThere(fileOf(place));
  rmSync(fileOf(place), { force: true });
  // It is not synced, so a power cut can leave it cut short.
  if (!text?.endsWith('}')) return undefined;
  const last = JSON.parse(text) as LastFailure;
  // It only saves time, so what another release has left is not read.
  if (last.version !== VERSION) return undefined;
  const isFresh = Date.now() - last.at < FRESH_MS && !haveChangedSince(place.workspace, last.at);
  return last.key === key && isFresh ? last.results : undefined;
}

function fileOf({ stateDir, root }: WorkspacePaths): string {
  return join(treeFolder(stateDir, root), 'last-failure.json');
}
