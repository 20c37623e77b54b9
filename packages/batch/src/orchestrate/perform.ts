import { describeTakenBack, type RunResult, type StoredRun, treeOf } from '#core';
import { messageOf } from '#disk';
import {
  type ApplyOrigin,
  mayBePromoted,
  originOf,
  type PreparedProject,
  type Proposal,
  readSource,
  runWork,
} from '#work';
import { listTreeChecks, type PreparedJob } from '#workflow';
import { runApply } from '../apply/apply';
import { refuseResult } from '../cache/key';
import { decisionFor } from '../decisions/promote';
import { chooseIsolation } from '../propose/choose-isolation';
import { propose, refusePatch } from '../propose/propose';
import { BatchState } from '../state/batch-state';
import { checkTogether, checkWatched, dropWork, takeOut, trySuspect } from './blame';
import { editingRunOf } from './facts';
import type { NextStep } from './next-step';

type Action = Exclude<NextStep, { type: 'done' }>;

export async function perform(step: Action, batch: BatchState, all: PreparedProject[]): Promise<void> {
  const find = (id: string): PreparedProject => {
    const project = all.find(({ projectRun }) => projectRun.id === id);
    if (!project) throw new Error(`${id} is not in this invocation.`);
    return project;
  };
  switch (step.type) {
    case 'propose':
      return propose(batch, step.ids.map(find));
    case 'work':
      return runAlone(batch, find(step.id), (project) => work(batch, project));
    case 'apply':
      if (batch.hasSwitchedBranch())
        return batch.fail(step.id, {
          type: 'branch-switched',
          run: batch.workOf(find(step.id))?.state.header.runId,
        });
      return runAlone(batch, find(step.id), (project) => apply(batch, project, all));
    case 'recover':
      return recover(batch, find(step.id));
    case 'fail-for-need':
      return batch.fail(step.id, { type: 'need-failed', need: step.need });
    case 'check-together':
      return checkTogether(batch, step.ids.map(find));
    case 'take-out':
      return takeOut(batch, all);
    case 'try-suspect':
      return trySuspect(batch, find(step.id));
    case 'check-watched':
      return checkWatched(batch, find(step.editor), step.ids.map(find));
  }
}

/** A project that cannot even start fails alone. One that leaves a run unfinished has met a fault that stops all. */
async function runAlone(
  batch: BatchState,
  project: PreparedProject,
  start: (project: PreparedProject) => Promise<RunResult>,
): Promise<void> {
  const { id } = project.projectRun;
  try {
    batch.read((await start(project)).runId);
  } catch (error) {
    batch.refresh();
    if (batch.host.signal.aborted || batch.runsOf(project).some(({ state }) => !state.end)) throw error;
    return batch.fail(id, { type: 'could-not-start', message: messageOf(error) });
  }

  batch.checked.clear();
  const run = batch.lastRunOf(project);
  if (!run || batch.stateOf(project).name !== 'standing') return;
  const origin = originOf(run);
  // Its tasks may have gone to a branch of their own.
  if (origin?.step === 'work') batch.noteHead();
  if (origin?.step !== 'apply' || !origin.deferral) batch.checked.add(id);
  batch.lastEditor = editingRunOf(batch, project) && id;
}

/** The work of a project that has no cached target. */
function work(
  { place, options, host }: BatchState,
  { projectRun, prepared }: PreparedProject,
): Promise<RunResult> {
  const isolation = chooseIsolation(prepared, false, treeOf(place));
  const proposes = isolation.isolated || needsApproval(prepared);
  return runWork(
    prepared,
    { ...isolation, proposes, member: projectRun.id, rollback: options.rollback },
    host,
  );
}

function apply(batch: BatchState, project: PreparedProject, all: PreparedProject[]): Promise<RunResult> {
  const { projectRun, prepared } = project;
  const { id, from } = projectRun;
  const state = batch.stateOf(project);
  if (state.name !== 'proposed') throw new Error(`${id} has no edits to apply.`);
  batch.hits.delete(id);

  const { proposal } = state;
  const isChecked = !from || projectRun.verified;
  const decision = isChecked ? decisionFor(prepared, proposal.source) : undefined;
  // With others to come, its checks run once, when all the edits are in. A suspect's cannot wait.
  const checksCanWait =
    all.length > 1 && batch.isCached(project) && !needsApproval(prepared) && !batch.suspicions.has(id);
  const origin: ApplyOrigin = {
    step: 'apply',
    name: prepared.definition.name,
    ...proposal,
    job: isChecked ? projectRun.job : undefined,
    member: id,
    approve: !from && (prepared.definition.settings.approve || !!decision),
    decision,
    deferral: checksCanWait && listTreeChecks(prepared.definition).length > 0 ? 'all' : undefined,
    overlaps: findOverlaps(batch, proposal, all),
  };
  const application = { place: batch.place, origin, prepared: isChecked ? prepared : undefined };
  return runApply({ ...application, rollback: batch.options.rollback }, batch.host);
}

/** The paths of some edits that other projects have changed already, each with those projects. */
function findOverlaps(
  batch: BatchState,
  { source }: Proposal,
  all: PreparedProject[],
): ApplyOrigin['overlaps'] {
  const editors = new Map<string, string[]>();
  for (const project of all) {
    for (const { path } of editingRunOf(batch, project)?.state.end?.changes ?? []) {
      editors.set(path, [...(editors.get(path) ?? []), project.projectRun.id]);
    }
  }
  if (editors.size === 0) return undefined;

  const overlaps: [string, string][] = [];
  for (const { path } of readSource(batch.place, source).changes) {
    const ids = editors.get(path);
    if (ids) overlaps.push([path, ids.join(' or ')]);
  }
  return overlaps.length > 0 ? Object.fromEntries(overlaps) : undefined;
}

/** Its edits did not stand. If they came from the cache, the work is done anew. */
async function recover(batch: BatchState, project: PreparedProject): Promise<void> {
  const run = batch.lastRunOf(project);
  const origin = run && originOf(run);
  if (!run || origin?.step !== 'apply') throw new Error(`${project.projectRun.id} has not been applied.`);
  await dropWork(batch, project);
  batch.decide(project, 'give-up');

  const { cached } = origin;
  // The user's git commands, which stopped the run, say nothing against the patch.
  if (!cached || batch.options.cachedOnly || run.state.userGit.some(({ replacedFiles }) => replacedFiles))
    return;
  if (cached.hit) {
    refusePatch(batch, project, cached.patchId, run.state.error?.message ?? 'it failed');
    batch.decide(project, 'redo');
    nameSaves(batch, run);
  } else if (run.state.results.apply?.status === 'succeeded') {
    refuseResult(batch.place, project.projectRun.job, cached.patchId);
  }
}

/** The summary shows only a project's last try, so what was typed during an earlier one is named here. */
function nameSaves({ context }: BatchState, run: StoredRun): void {
  const { state } = run;
  const { rescue, restored = [] } = state.restores.at(0) ?? {};
  const applied = state.executions.get('apply')?.to;
  const ended = state.intervals.at(0)?.to;
  if (!rescue || !applied || !ended) return;
  const tree = treeOf(run);
  const since = tree.folders.diff(tree.load(applied).tree, tree.load(ended).tree);
  const saved = since.map(({ path }) => path).filter((path) => restored.includes(path));
  if (saved.length > 0) context.logger.warn(describeTakenBack(saved, rescue));
}

function needsApproval(prepared: PreparedJob): boolean {
  return !!prepared.definition.settings.approve || mayBePromoted(prepared);
}
