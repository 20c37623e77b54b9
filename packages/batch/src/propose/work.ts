import { type Host, maxBytesOf } from '#checks';
import type { Budget } from '#config';
import {
  type EngineOptions,
  type EngineWorkflow,
  type Guard,
  productsOf,
  requireRun,
  type RunResult,
  type Snapshot,
  startRun,
  treeOf,
} from '#core';
import { sha256, updateCacheState } from '#disk';
import { teachFrom } from '#repair';
import { compileChecks, compileWorkflow, outermostLevel, type PreparedJob } from '#workflow';
import { recordDurations } from '../state/durations';
import { engineOptions, type WorkOrigin } from '../state/origin';
import { cannotWrite, worktreeFor } from './isolation';

/** How one run of a workflow's tasks goes. */
export interface WorkMode {
  isolated: boolean;
  /** The tree is left as it was found, and the edits wait to be applied. */
  proposes: boolean;
  rollback?: boolean;
  member?: string;
  /** From `--budget`. */
  budget?: Budget;
  warnings?: string[];
  admit?: EngineWorkflow['admit'];
}

/** Runs a job's tasks and checks. */
export async function runWork(prepared: PreparedJob, mode: WorkMode, host: Host): Promise<RunResult> {
  const { workflow, options } = workFor(prepared, mode, host);
  return remember(prepared, await startRun(workflow, options));
}

export function workFor(
  prepared: PreparedJob,
  mode: WorkMode,
  host: Host,
): { workflow: EngineWorkflow; options: EngineOptions } {
  const { place, config, job, definition, writes, ignoredGlobs } = prepared;
  const origin: WorkOrigin = { step: 'work', job, member: mode.member, budget: mode.budget };
  const guard: Guard = { writes, ignoredGlobs, maxBytes: maxBytesOf(config), proposes: mode.proposes };
  if (mode.isolated) guard.worktree = worktreeFor(prepared);
  else if (cannotWrite(prepared)) Object.assign(guard, { writes: [], onlyReads: true });
  return {
    workflow: { ...compileWorkflow(prepared, mode), admit: mode.admit },
    options: {
      ...engineOptions(place, config, host, prepared.dotenv),
      cwd: prepared.folder,
      inputs: prepared.inputs,
      concurrency: definition.settings.concurrency,
      rollback: mode.rollback,
      warnings: mode.warnings,
      guard,
      origin,
    },
  };
}

/** Notes what a finished run has shown: how long its tasks take, and that its tree passes its checks. */
export function remember(prepared: PreparedJob, result: RunResult): RunResult {
  if (result.status !== 'succeeded') return result;
  const run = requireRun(prepared.place.stateDir, result.runId);
  const { header, intervals, worked = 0 } = run.state;
  if (!header.guard?.proposes) teachFrom(prepared.place, result.runId);
  const judged = intervals[worked - 1]?.to;
  updateCacheState(run, (cacheState) => {
    recordDurations(cacheState, prepared.job, result);
    if (judged && !header.guard?.isolated)
      cacheState.verified.push(verifiedKey(prepared, treeOf(run).load(judged)));
  });
  return result;
}

/** A check may build what later commands need, so a pass holds only while the ignored paths are still there. */
export function verifiedKey(prepared: PreparedJob, snapshot: Snapshot): string {
  const checks = compileChecks(outermostLevel(prepared), []).map(({ fingerprint }) => fingerprint);
  return sha256(JSON.stringify([snapshot.tree, productsOf(snapshot), prepared.job.folder, checks])).slice(
    0,
    32,
  );
}
