import { childrenOf, type Failure, type RunStatus, type StoredRun } from '#core';
import { groupBy } from '#disk';
import { originOf } from './origin';

/** What an invocation knows of a project beyond the project's own runs. */
export interface ProjectNote {
  upToDate?: boolean;
  /** It makes no edits, and its outputs came from the cache. */
  replayed?: boolean;
  error?: Failure;
}

export type Notes = Record<string, ProjectNote>;

/** A project's runs, oldest first: its work, if any was done here, then the applying of its edits. */
export function runsByProject(stateDir: string, invocation: string): Map<string, StoredRun[]> {
  const ofProjects = childrenOf(stateDir, invocation).filter(projectIdOf);
  return groupBy(ofProjects, (run) => String(projectIdOf(run)));
}

export function projectIdOf(run: StoredRun): string | undefined {
  const origin = originOf(run);
  return origin && 'member' in origin ? origin.member : undefined;
}

export function statusOfProject(runs: readonly StoredRun[], note: ProjectNote = {}): RunStatus | 'pending' {
  const ends = runs.map(({ state }) => state.end?.status ?? 'interrupted');
  if (ends.includes('partially-rolled-back')) return 'partially-rolled-back';
  if (note.error || shortfallOf(runs)) return 'failed';
  return ends.at(-1) ?? (note.upToDate || note.replayed ? 'succeeded' : 'pending');
}

/** What a project's work left undone, if its other edits have been applied or proposed all the same. */
export function shortfallOf(runs: readonly StoredRun[]): Failure | undefined {
  if (runs.at(-1)?.state.end?.status !== 'succeeded') return undefined;
  const message = runs.findLast((run) => originOf(run)?.step === 'work')?.state.shortfall;
  return message === undefined ? undefined : { message };
}

/** An invocation is `rolled-back` only if nothing of it is left; with some edits kept and some not, it `failed`. */
export function statusOfInvocation(statuses: readonly (RunStatus | 'pending')[]): RunStatus {
  if (statuses.includes('waiting')) return 'waiting';
  if (statuses.includes('partially-rolled-back')) return 'partially-rolled-back';
  if (statuses.every((status) => status === 'succeeded')) return 'succeeded';
  return statuses.every((status) => status === 'rolled-back') ? 'rolled-back' : 'failed';
}
