import type { StoredRun } from '#core';
import { originOf, type ProjectNote, type Proposal } from '#work';

/** Where a project stands in an invocation. */
export type ProjectState =
  /** Its work has yet to be done, or fetched from the cache. */
  | { name: 'new' }
  | { name: 'proposed'; proposal: Proposal }
  /** Its edits were applied and did not stand, and nothing has been made of that yet. */
  | { name: 'refused' }
  /** Its edits are in the tree, or it has none to make. */
  | { name: 'standing' }
  | { name: 'waiting' }
  | { name: 'failed' };

export interface ProjectRecord {
  /** Oldest first. */
  runs: readonly StoredRun[];
  note?: ProjectNote;
  /** Edits that no run of this invocation made: a cached patch, or those of an earlier run. */
  offered?: Proposal;
  isCached: boolean;
  isReadOnly: boolean;
  /** What follows from the failure of its last run. */
  sequel?: 'redo' | 'give-up';
}

export function readProjectState(record: ProjectRecord): ProjectState {
  const { runs, note, offered, sequel } = record;
  if (note?.error) return { name: 'failed' };
  if (note?.upToDate || note?.replayed) return { name: 'standing' };
  if (offered) return { name: 'proposed', proposal: offered };

  const last = runs.at(-1);
  if (!last || sequel === 'redo') return { name: 'new' };
  switch (last.state.end?.status) {
    case 'waiting':
      return { name: 'waiting' };
    case 'succeeded':
      return stateAfterSuccess(last, record);
    case 'rolled-back':
      return stateAfterRollback(last, record);
    default:
      return { name: 'failed' };
  }
}

function stateAfterSuccess({ state }: StoredRun, { isCached, isReadOnly }: ProjectRecord): ProjectState {
  const { guard, runId } = state.header;
  if (!guard?.proposes || isReadOnly) return { name: 'standing' };
  const cached = isCached ? { patchId: runId, hit: false } : undefined;
  return { name: 'proposed', proposal: { source: { run: runId }, cached } };
}

/** A run that was rolled back with no error of its own was taken out, to be applied again. */
function stateAfterRollback(run: StoredRun, { sequel }: ProjectRecord): ProjectState {
  const { header, error } = run.state;
  const origin = originOf(run);
  if (origin?.step !== 'apply') {
    const wasTakenOut = !error && !header.guard?.proposes;
    return wasTakenOut
      ? { name: 'proposed', proposal: { source: { run: header.runId } } }
      : { name: 'failed' };
  }
  if (error || origin.approve) return { name: sequel === 'give-up' ? 'failed' : 'refused' };
  const { source, cached, foreign, derived } = origin;
  return { name: 'proposed', proposal: { source, cached, foreign, derived } };
}

/**
 * How far the search has come for the edits that break a project's checks:
 * - `failing`: its checks fail with all the edits in the tree.
 * - `suspect`: the edits have been taken out, and its checks are yet to be tried without them.
 * - `watched`: its checks pass without them, and run after each that is put back.
 * - `cleared`: no other project's edits are at fault.
 */
export type Suspicion = 'failing' | 'suspect' | 'watched' | 'cleared';
