import {
  type EngineOptions,
  type EngineWorkflow,
  type Guard,
  productsOf,
  requireRun,
  type RunResult,
  sha256,
  type Snapshot,
  startRun,
  type Tree,
  treeOf,
  updateMemory,
  whyNotMirrored,
} from '#core';
import type { Budget } from '#store';
import { isCi } from '../commands/nx';
import { runWritten } from '../commands/script';
import { contextIn, lookupIn, workspaceOf } from '../compile/frame';
import { compileChecks, outermostLevel } from '../compile/graph';
import { compileWorkflow } from '../compile/workflow';
import { teachFrom } from '../fix/experience';
import { agentsOf, patternsOf, type PreparedJob } from '../job';
import { recordDurations } from '../report/estimate';
import { engineOptions, type Host, maxBytesOf, type WorkOrigin } from './origin';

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
  const { place, config, job, definition, writes, listed } = prepared;
  const origin: WorkOrigin = { step: 'work', job, member: mode.member, budget: mode.budget };
  const guard: Guard = { writes, listed, maxBytes: maxBytesOf(config), proposes: mode.proposes };
  if (mode.isolated) guard.worktree = worktreeFor(prepared);
  return {
    workflow: { ...compileWorkflow(prepared, mode), admit: mode.admit },
    options: {
      ...engineOptions(place, config, host),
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
  const { header, stretches, worked = 0 } = run.state;
  if (!header.guard?.proposes) teachFrom(prepared.place, result.runId);
  const judged = stretches[worked - 1]?.to;
  updateMemory(run, (memory) => {
    recordDurations(memory, prepared.job, result);
    if (judged && !header.guard?.isolated)
      memory.verified.push(verifiedKey(prepared, treeOf(run).load(judged)));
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

/** Whether a job works in a copy, and what to tell the user about that. */
export function chooseIsolation(
  prepared: PreparedJob,
  cached: boolean,
  tree: Tree,
  current?: Snapshot,
): Pick<WorkMode, 'isolated' | 'warnings'> {
  const { definition, treeFolder: folder, config } = prepared;
  const { isolation = 'auto', worktree } = definition.settings;
  const agents = agentsOf(prepared);
  if (isolation === 'none' || (isolation === 'auto' && (!cached || isCi() || agents.length === 0)))
    return { isolated: false };
  // A person edits the tree that they have open.
  if (agents.some(({ settings }) => settings.type === 'person')) return { isolated: false };

  const snapshot = current ?? tree.snapshot({ maxBytes: maxBytesOf(config) });
  const reason = whyNotMirrored(tree, snapshot, { setup: worktree?.setup !== undefined, folder });
  if (reason === undefined) return { isolated: true };
  return isolation === 'worktree'
    ? { isolated: true, warnings: [`The copy may not be faithful: ${reason}.`] }
    : { isolated: false, warnings: [`Working in place, because a copy would not be faithful: ${reason}.`] };
}

function worktreeFor(prepared: PreparedJob): NonNullable<Guard['worktree']> {
  const { definition, place, treeFolder } = prepared;
  const { copy = [], setup } = definition.settings.worktree ?? {};
  const request = { pool: place.pool, copy: patternsOf(definition, treeFolder, 'worktree.copy', copy) };
  if (setup === undefined) return request;
  return {
    ...request,
    async setup(context) {
      const frame = outermostLevel(prepared).frame(context);
      await runWritten(setup, contextIn(frame, context), lookupIn(frame, context), {
        cwd: workspaceOf(frame, context),
      });
    },
  };
}
