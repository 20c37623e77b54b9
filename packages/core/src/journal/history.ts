import { mkdirSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { groupBy, hasCode, listFolder, makePrivateFolder, Refusal, runFolder, UsageError } from '#disk';
import { SILENCE_MS } from '../process/lock';
import { isAlive } from '../process/table';
import { journalFile, readJournal } from './journal';
import { newRunId } from './run-id';
import { RunState } from './state';

/** The runs that this process is driving. Its own id being alive proves nothing about the others it began. */
export const liveHere = new Set<string>();

/** A run on disk. */
export interface StoredRun {
  stateDir: string;
  folder: string;
  /** The working tree. */
  root: string;
  state: RunState;
}

export function createRunFolder(stateDir: string, parent: string | undefined): string {
  makePrivateFolder(join(stateDir, 'runs'));
  for (let number = parent ? childIds(stateDir, parent).length + 1 : 0; ; number++) {
    const runId = parent ? `${parent}.${number}` : newRunId();
    try {
      mkdirSync(runFolder(stateDir, runId), { mode: 0o700 });
      return runId;
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error;
    }
  }
}

export function parentIdOf(runId: string): string | undefined {
  return runId.includes('.') ? runId.slice(0, runId.lastIndexOf('.')) : undefined;
}

/** Oldest first. With no parent, the runs that people started. */
export function childIds(stateDir: string, parent?: string): string[] {
  const ids =
    listed?.stateDir === stateDir
      ? [...(listed.byParent.get(parent) ?? [])]
      : listFolder(join(stateDir, 'runs')).filter((id) => parentIdOf(id) === parent);
  return ids.sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
}

let listed: { stateDir: string; byParent: Map<string | undefined, string[]> } | undefined;

/** Lists the runs once for all of a synchronous reading, which would otherwise list them for each run. */
export function withRunsListed<T>(stateDir: string, read: () => T): T {
  listed = { stateDir, byParent: groupBy(listFolder(join(stateDir, 'runs')), parentIdOf) };
  try {
    return read();
  } finally {
    listed = undefined;
  }
}

/** `undefined` for a run that died before its first line. */
export function readRun(stateDir: string, runId: string): StoredRun | undefined {
  if (!/^\w[\w.-]*$/.test(runId)) return undefined;
  const folder = runFolder(stateDir, runId);
  const records = readJournal(folder);
  if (records[0]?.type !== 'run-started') return undefined;
  const state = new RunState();
  for (const record of records) state.apply(record);
  return { stateDir, folder, root: resolve(stateDir, state.header.root), state };
}

export function requireRun(stateDir: string, runId: string): StoredRun {
  const run = readRun(stateDir, runId);
  if (!run) throw new UsageError(`There is no run "${runId}". See them with: knack runs`);
  return run;
}

export function childrenOf(stateDir: string, runId: string): StoredRun[] {
  return childIds(stateDir, runId).flatMap((id) => readRun(stateDir, id) ?? []);
}

/** The runs of one working tree, newest first, read as they are asked for. */
export function* runsOf(
  stateDir: string,
  root: string,
  onUnreadable?: (error: Refusal) => void,
): Generator<StoredRun> {
  for (const run of listRuns(stateDir, onUnreadable)) if (run.root === root) yield run;
}

/** Those of all the working trees that share a state folder. */
export function* listRuns(stateDir: string, onUnreadable?: (error: Refusal) => void): Generator<StoredRun> {
  for (const id of childIds(stateDir).reverse()) {
    try {
      const run = readRun(stateDir, id);
      if (run) yield run;
    } catch (error) {
      if (!onUnreadable || !(error instanceof Refusal)) throw error;
      onUnreadable(error);
    }
  }
}

export function isLive({ folder, state }: StoredRun): boolean {
  if (state.end) return false;
  const alive = isAlive(state.owner) ?? Date.now() - lastSignOfLife(folder) < SILENCE_MS;
  return alive && (state.owner.pid !== process.pid || liveHere.has(state.header.runId));
}

export function lastSignOfLife(folder: string): number {
  return statSync(journalFile(folder)).mtimeMs;
}

/** With the runs nested in it, which go first. */
export function removeRun(stateDir: string, runId: string): void {
  const nested = listFolder(join(stateDir, 'runs')).filter((id) => id.startsWith(`${runId}.`));
  for (const id of [...nested, runId]) rmSync(runFolder(stateDir, id), { recursive: true, force: true });
}

export function isFinished({ state }: StoredRun): boolean {
  return state.end !== undefined && state.end.status !== 'waiting';
}
