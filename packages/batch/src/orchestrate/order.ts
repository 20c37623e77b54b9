import { inGraphOrder } from '#core';
import type { PreparedProject } from '#work';

/** Projects in graph order, in groups that can be proposed on one tree. */
export function stagesOf(projects: PreparedProject[]): PreparedProject[][] {
  const stages: PreparedProject[][] = [];
  const stageOf = new Map<string, number>();
  const nodes = projects.map((project) => ({ ...project.projectRun, project }));
  // Nx's own order varies, and which of two patches in conflict is kept must not.
  nodes.sort((a, b) => (a.id < b.id ? -1 : 1));
  for (const { id, needs, project } of inGraphOrder(nodes)) {
    const stage = isOrdered(project) ? Math.max(-1, ...needs.map((need) => stageOf.get(need) ?? -1)) + 1 : 0;
    stageOf.set(id, stage);
    (stages[stage] ??= []).push(project);
  }
  return stages;
}

export function isOrdered({ projectRun, prepared }: PreparedProject): boolean {
  return projectRun.ordered ?? prepared.definition.settings.order === 'graph';
}
