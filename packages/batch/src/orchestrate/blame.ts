// The checks of all projects on the one tree, and the search for the edits that break them.
import { changesOnlyFiles, type StoredRun } from '#core';
import { updateCacheState } from '#disk';
import { originOf, type PreparedProject } from '#work';
import { checkOnSettledTree } from '../apply/joint-checks';
import type { ProjectFailure } from '../failures/failure';
import { BatchState } from '../state/batch-state';
import { editingRunOf } from './facts';

export async function checkTogether(batch: BatchState, projects: PreparedProject[]): Promise<void> {
  const failures = await checkOnSettledTree(batch, projects);
  for (const project of projects) {
    const { id } = project.projectRun;
    const failure = failures.get(project);
    const isStanding = batch.stateOf(project).name === 'standing';
    const canSearch = !batch.suspicions.has(id) && batch.options.rollback !== false;
    if (failure?.type === 'check-fails' && canSearch) batch.suspicions.set(id, 'failing');
    else if (!isStanding) batch.suspicions.set(id, 'cleared');
    else if (failure) await leaveOut(batch, project, failure);
  }
}

/** Takes the edits out of the tree, the latest first, to be applied again. */
export async function takeOut(batch: BatchState, all: PreparedProject[]): Promise<void> {
  const editors = all.flatMap((project) => {
    const run = editingRunOf(batch, project);
    return run && canBeAppliedAgain(run) ? { project, run } : [];
  });
  editors.sort((a, b) => b.run.state.startedAt - a.run.state.startedAt);
  for (const { project, run } of editors) await batch.rollBack(project, run);
  for (const [id, suspicion] of batch.suspicions) {
    if (suspicion === 'failing' || suspicion === 'watched') batch.suspicions.set(id, 'suspect');
  }
  batch.lastEditor = undefined;
}

/** Runs a suspect's checks before the other projects' edits go back. */
export async function trySuspect(batch: BatchState, project: PreparedProject): Promise<void> {
  const { id, cache } = project.projectRun;
  const state = batch.stateOf(project).name;
  // Its own edits have just gone back, and its checks have failed on them.
  const isAtFault = state === 'failed' && batch.runsOf(project).some(wasTakenOut);
  const failure = isAtFault ? undefined : (await checkOnSettledTree(batch, [project])).get(project);
  batch.suspicions.set(id, isAtFault || failure ? 'cleared' : 'watched');
  if (!failure || state !== 'standing') return;
  if (!batch.notes[id]?.upToDate || !cache) return leaveOut(batch, project, failure);

  // The tree is the one that it made, but something that git ignores is not.
  updateCacheState(batch.place, ({ produced }) => void delete produced[id]);
  delete batch.notes[id];
}

/** If the edits that have just gone back break a watched check, they are left out. */
export async function checkWatched(
  batch: BatchState,
  editor: PreparedProject,
  watched: PreparedProject[],
): Promise<void> {
  batch.lastEditor = undefined;
  for (const [victim, failure] of await checkOnSettledTree(batch, watched)) {
    if (failure.type !== 'check-fails') continue;
    const { check, digest } = failure;
    await leaveOut(batch, editor, { type: 'breaks-other', other: victim.projectRun.id, check, digest });
    if (batch.stateOf(victim).name === 'failed') batch.decide(victim, 'redo');
    return;
  }
}

/** Undoes what the work behind some edits did outside the tree. */
export async function dropWork(batch: BatchState, project: PreparedProject): Promise<void> {
  const work = batch.workOf(project);
  if (work) await batch.rollBack(project, work);
}

async function leaveOut(batch: BatchState, project: PreparedProject, failure: ProjectFailure): Promise<void> {
  const { id } = project.projectRun;
  const run = batch.lastRunOf(project);
  if (batch.suspicions.has(id)) batch.suspicions.set(id, 'cleared');
  if (!run || batch.notes[id] || batch.options.rollback === false) return batch.fail(id, failure);
  await batch.rollBack(project, run, failure);
  await dropWork(batch, project);
  batch.decide(project, 'give-up');
}

/** A patch brings back files alone: no approval, no commit and no effect outside the tree. */
function canBeAppliedAgain(run: StoredRun): boolean {
  const origin = originOf(run);
  if (run.state.doubted) return false;
  return origin?.step === 'apply' ? !origin.approve : changesOnlyFiles(run);
}

function wasTakenOut({ state }: StoredRun): boolean {
  return state.end?.status === 'rolled-back' && !state.error && !state.header.guard?.proposes;
}
