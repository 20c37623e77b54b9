// Gets patches from Nx: made by a nested run, or replayed from the cache.
import { existsSync } from 'node:fs';
import { type Environment, type StoredRun, treeOf, whyTooLarge, workOf } from '#core';
import { runFolder } from '#disk';
import type { PreparedProject } from '#work';
import { refuseResult } from '../cache/key';
import { PATCH_FILE } from '../cache/outputs';
import { keepPatch, readCachedPatch } from '../cache/patch';
import { hasOutput, outputOf, probeCache, runCachedTargets } from '../cache/targets';
import { withoutUpToDate } from '../cache/up-to-date';
import { describePatchFault } from '../failures/describe';
import { BatchState } from '../state/batch-state';
import { following } from './follow';

/** How many refused cache hits in a row are passed over before the cache is left out. */
const MOST_REFUSALS = 4;
const OUTPUT_SHOWN = 2000;

/** All of them are made on the same tree. One whose cached patch is refused stays new, and is proposed again. */
export async function propose(batch: BatchState, projects: PreparedProject[]): Promise<void> {
  const due = batch.options.skipCache ? projects : withoutUpToDate(batch, projects);
  if (due.length === 0) return;
  if (batch.options.cachedOnly) return replayFromCache(batch, due);

  const first = await askNx(batch, due, { graphAt: batch.options.hashed?.at });
  if (first.silent.length === 0) return;
  // For two seconds after a task, Nx's daemon believes that its outputs are still in place.
  const { silent, output } = await askNx(batch, first.silent, { env: { NX_DAEMON: 'false' } });
  for (const project of silent)
    batch.fail(project.projectRun.id, { type: 'no-result', target: targetOf(project), output });
}

/** Takes what the cache has. A miss fails, and runs no task. */
export async function replayFromCache(batch: BatchState, projects: PreparedProject[]): Promise<void> {
  const outputs = await probeCache(projects, batch.context);
  for (const project of projects) {
    const { id, cache } = project.projectRun;
    const output = outputs.get(project)?.slice(-OUTPUT_SHOWN);
    if (!hasOutput(project)) batch.fail(id, { type: 'not-in-cache', target: targetOf(project), output });
    else if (cache?.flags) batch.notes[id] = { replayed: true };
    else takeHit(batch, project);
  }
}

export function refusePatch(
  batch: BatchState,
  { projectRun }: PreparedProject,
  patchId: string,
  reason: string,
): void {
  const { id, job } = projectRun;
  batch.context.logger.warn(`The cached patch for ${id} is not used: ${reason}.`);
  batch.refusals.set(id, (batch.refusals.get(id) ?? 0) + 1);
  refuseResult(batch.place, job, patchId);
}

/** Gives those for which Nx neither did the work nor replayed it. */
async function askNx(
  batch: BatchState,
  projects: PreparedProject[],
  { env, graphAt }: { env?: Environment; graphAt?: number },
) {
  const { place, context, options, host } = batch;
  const lastRuns = projects.map((project) => batch.lastRunOf(project)?.state.header.runId);
  const isExhausted = projects.some(
    ({ projectRun }) => (batch.refusals.get(projectRun.id) ?? 0) >= MOST_REFUSALS,
  );
  const request = {
    args: options.skipCache || isExhausted ? ['--skip-nx-cache'] : [],
    env: { NX_PARALLEL: options.parallel?.toString(), ...env },
    graphAt,
  };
  const failure = await following(place.stateDir, context.runId, host, () =>
    runCachedTargets(projects, context, request),
  );
  batch.refresh();

  const silent: PreparedProject[] = [];
  for (const [index, project] of projects.entries()) {
    const run = batch.lastRunOf(project);
    const hasWorked = run !== undefined && run.state.header.runId !== lastRuns[index];
    if (hasWorked && !run.state.end) await batch.rollBack(project, run, { type: 'work-died' });
    else if (!hasWorked && hasOutput(project)) takeHit(batch, project);
    else if (!hasWorked) silent.push(project);
    else if (!existsSync(outputOf(project, PATCH_FILE))) warnIfTooLarge(batch, project, run);
  }
  return { silent, output: failure?.output.slice(-OUTPUT_SHOWN) };
}

function warnIfTooLarge({ context }: BatchState, { projectRun }: PreparedProject, run: StoredRun): void {
  if (run.state.end?.status !== 'succeeded') return;
  const tree = treeOf(run);
  const reason = whyTooLarge(tree.objects, workOf(tree, run.state).inside);
  if (reason)
    context.logger.warn(
      `${reason}, so ${projectRun.id} is not cached. Set "cache: false" in ${projectRun.job.file} to say so.`,
    );
}

function takeHit(batch: BatchState, project: PreparedProject): void {
  const { place, context, options } = batch;
  const { id } = project.projectRun;
  const patch = readCachedPatch(project, options);
  const { fault, derived } = patch;
  if (fault && options.cachedOnly) return batch.fail(id, { type: 'patch-refused', fault });
  if (fault) return refusePatch(batch, project, patch.id, describePatchFault(fault));

  const source = keepPatch(patch, place.stateDir, runFolder(place.stateDir, context.runId));
  const cached = { patchId: patch.id, hit: true, saved: patch.spent };
  batch.hits.set(id, { source, cached, foreign: patch.foreign || undefined, derived });
}

function targetOf({ projectRun }: PreparedProject): string {
  if (!projectRun.cache) throw new Error(`${projectRun.id} has no cached target.`);
  return projectRun.cache.target;
}
