import { catchUp, installerFor } from '#checks';
import { dropRescue, treeOf } from '#core';
import { teachFrom } from '#repair';
import { originOf, type PreparedProject } from '#work';
import { runsChecks } from '#workflow';
import { rememberProducts } from '../cache/up-to-date';
import { noteResults } from '../cache/why-missed';
import { produce } from '../propose/produce';
import { replayFromCache } from '../propose/propose';
import { BatchState } from '../state/batch-state';
import { readFacts } from './facts';
import { nextStep } from './next-step';
import { stagesOf } from './order';
import { perform } from './perform';

/** Takes the projects of one invocation from wherever they stand to their end. A resume calls it again. */
export async function orchestrate(batch: BatchState, projects: PreparedProject[]): Promise<void> {
  await installFirst(batch, projects);
  const direct = projects.filter(({ projectRun }) => projectRun.cache?.flags);
  const editing = projects.filter((project) => !direct.includes(project));
  await produceDirect(batch, direct);
  if (editing.length === 0) return;

  if (batch.options.cachedOnly) {
    const uncached = editing.filter((project) => !batch.isCached(project));
    for (const { projectRun } of uncached) batch.fail(projectRun.id, { type: 'not-cacheable' });
  }
  // A read-only project's checks must hold with the others' edits too.
  const readOnly = direct.filter(({ prepared }) => prepared.definition.settings.edits === false);
  for (const { projectRun } of readOnly) batch.checked.add(projectRun.id);
  const all = [...editing, ...readOnly];
  const stages = stagesOf(all);
  for (;;) {
    batch.host.signal.throwIfAborted();
    const step = nextStep(readFacts(batch, stages));
    if (step.type === 'done') break;
    await perform(step, batch, all);
  }
  keepEdits(batch, editing);
  noteHits(batch, editing);
  rememberProducts(batch, editing);
}

/** Before any copy is made of the packages, or any result is stored under the lockfile's hash. */
async function installFirst({ place, context }: BatchState, projects: PreparedProject[]): Promise<void> {
  const checked = projects.find(({ prepared }) => runsChecks(prepared.definition));
  if (!checked) return;
  const { config } = checked.prepared;
  await catchUp(place, installerFor(config, context));
}

/** Nx is running these cached targets itself, and hashed them on the tree as it is now, before any edit. */
async function produceDirect(batch: BatchState, direct: PreparedProject[]): Promise<void> {
  const due = direct.filter((project) => batch.runsOf(project).length === 0);
  if (batch.options.cachedOnly) return replayFromCache(batch, due);
  for (const [id, { result, unfit }] of await produce(due, batch.options, batch.host)) {
    const hasOwnError = result !== undefined && result.status !== 'succeeded';
    if (unfit && !hasOwnError) batch.fail(id, unfit);
  }
  batch.refresh();
}

/** These edits are in the tree for good. */
function keepEdits(batch: BatchState, projects: PreparedProject[]): void {
  const tree = treeOf(batch.place);
  for (const project of projects) {
    if (batch.stateOf(project).name !== 'standing') continue;
    const work = batch.workOf(project);
    if (!work) continue;
    teachFrom(batch.place, work.state.header.runId);
    // All that the work's own restore took out of the tree is back in it.
    const rescue = work.state.restores.at(0)?.rescue;
    if (rescue) dropRescue(tree, rescue);
  }
}

function noteHits(batch: BatchState, projects: PreparedProject[]): void {
  const hits = projects.flatMap((project): [PreparedProject, string][] => {
    const [first] = batch.runsOf(project);
    const origin = first && originOf(first);
    const isHit = origin?.step === 'apply' && origin.cached?.hit && batch.workOf(project) === undefined;
    return first && isHit ? [[project, first.state.header.runId]] : [];
  });
  noteResults(batch.place, hits);
}
