import { childrenOf, type Failure, type RunStatus, type StoredRun } from '#core';
import { originOf } from './origin';

/** What an invocation knows of a member beyond the member's own runs. */
export interface MemberNote {
  upToDate?: boolean;
  error?: Failure;
}

export type Notes = Record<string, MemberNote>;

/** A member's runs, oldest first: its work, if any was done here, then the applying of its edits. */
export function runsByMember(stateDir: string, invocation: string): Map<string, StoredRun[]> {
  const runs = new Map<string, StoredRun[]>();
  for (const run of childrenOf(stateDir, invocation)) {
    const origin = originOf(run);
    if (origin && 'member' in origin && origin.member)
      runs.set(origin.member, [...(runs.get(origin.member) ?? []), run]);
  }
  return runs;
}

export function statusOfMember(runs: readonly StoredRun[], note: MemberNote = {}): RunStatus | 'pending' {
  const ends = runs.map(({ state }) => state.end?.status ?? 'interrupted');
  if (ends.includes('partially-rolled-back')) return 'partially-rolled-back';
  if (note.error) return 'failed';
  return ends.at(-1) ?? (note.upToDate ? 'succeeded' : 'pending');
}

/** An invocation is `rolled-back` only if nothing of it is left; with some edits kept and some not, it `failed`. */
export function statusOfInvocation(statuses: readonly (RunStatus | 'pending')[]): RunStatus {
  if (statuses.includes('waiting')) return 'waiting';
  if (statuses.includes('partially-rolled-back')) return 'partially-rolled-back';
  if (statuses.every((status) => status === 'succeeded')) return 'succeeded';
  return statuses.every((status) => status === 'rolled-back') ? 'rolled-back' : 'failed';
}
