import type { StoredRun } from '#core';
import type { PreparedProject } from '#work';
import { hasItemChecks } from '#workflow';
import { checksOf } from '../apply/deferral';
import { BatchState } from '../state/batch-state';
import type { ProjectFacts } from './next-step';
import { isOrdered } from './order';

export function readFacts(batch: BatchState, stages: readonly PreparedProject[][]): ProjectFacts[] {
  const all = stages.flat();
  const byId = new Map(all.map((project) => [project.projectRun.id, project]));
  return stages.flatMap((projects, stage) =>
    projects.map((project): ProjectFacts => {
      const { id, needs } = project.projectRun;
      const state = batch.stateOf(project).name;
      const suspicion = batch.suspicions.get(id);
      const dependencies = needs.flatMap((need) => byId.get(need) ?? []);
      const mayBeVictim = state === 'failed' && !suspicion && ranAfterEdits(batch, project, dependencies);
      const hasChecks = checksOf(project).length > 0 || hasItemChecks(project.prepared.definition);
      return {
        id,
        stage,
        buildsOn: isOrdered(project) ? needs : [],
        state,
        isCached: batch.isCached(project),
        owesChecks: (state === 'standing' || mayBeVictim) && !batch.checked.has(id) && hasChecks,
        suspicion,
        isLastEditor: batch.lastEditor === id,
      };
    }),
  );
}

/** Whether its last run met the edits of these others, which may be why it failed. */
function ranAfterEdits(batch: BatchState, project: PreparedProject, others: PreparedProject[]): boolean {
  const last = batch.lastRunOf(project);
  if (!last || batch.options.rollback === false) return false;
  return others.some((other) => {
    const run = editingRunOf(batch, other);
    return run !== undefined && run.state.startedAt <= last.state.startedAt;
  });
}

/** The run that put a project's edits into the tree, if they are there. */
export function editingRunOf(batch: BatchState, project: PreparedProject): StoredRun | undefined {
  const run = batch.lastRunOf(project);
  if (!run) return undefined;
  const { end, header } = run.state;
  const hasEdits = end?.status === 'succeeded' && !header.guard?.proposes && !!end.changes?.length;
  return hasEdits ? run : undefined;
}
