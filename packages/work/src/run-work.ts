import { type Host, isCi, maxBytesOf } from '#checks';
import type { Budget } from '#config';
import {
  type EngineOptions,
  type EngineWorkflow,
  type Guard,
  requireRun,
  type RunResult,
  startRun,
  treeOf,
} from '#core';
import { updateCacheState } from '#disk';
import { teachFrom } from '#repair';
import { compileWorkflow, type PreparedJob } from '#workflow';
import { addPass } from './stored/passes';
import { recordDurations } from './stored/durations';
import { type CacheMiss, engineOptions, type WorkOrigin } from './stored/origin';
import { cannotWrite, worktreeFor } from './isolation';
import { provePatchAlone } from './patch-alone';

/** How one run of a workflow's tasks goes. */
export interface WorkMode {
  isolated: boolean;
  /** The tree is left as it was found, and the edits wait to be applied. */
  proposes: boolean;
  rollback?: boolean;
  member?: string;
  /** From `--budget`. */
  budget?: Budget;
  miss?: CacheMiss;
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
  const origin: WorkOrigin = { step: 'work', job, member: mode.member, budget: mode.budget, miss: mode.miss };
  const guard: Guard = {
    writes,
    ignoredGlobs,
    maxBytes: maxBytesOf(config),
    proposes: mode.proposes,
    unattended: isCi(),
  };
  if (mode.isolated) guard.worktree = worktreeFor(prepared);
  else if (cannotWrite(prepared)) Object.assign(guard, { writes: [], onlyReads: true });
  // Such a run has no patch, and its verdict is on the tree as it stands.
  const onlyChecks = definition.settings.edits === false && writes.length === 0;
  return {
    workflow: {
      ...compileWorkflow(prepared, mode),
      admit: mode.admit,
      prove: onlyChecks ? undefined : (others, context) => provePatchAlone(prepared, others, context),
    },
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
  const isKeptInPart =
    result.status === 'failed' &&
    (result.tasks.some(({ outputs }) => outputs.outcome === 'partial') ||
      requireRun(prepared.place.stateDir, result.runId).state.phase === 'accepted');
  if (isKeptInPart) teachFrom(prepared.place, result.runId);
  if (result.status !== 'succeeded') return result;
  const run = requireRun(prepared.place.stateDir, result.runId);
  const { header, passedOn } = run.state;
  if (!header.guard?.proposes) teachFrom(prepared.place, result.runId);
  updateCacheState(run, (cacheState) => {
    recordDurations(cacheState, prepared.job, result);
    if (passedOn && !header.guard?.isolated) addPass(cacheState, prepared, treeOf(run).load(passedOn));
  });
  return result;
}
