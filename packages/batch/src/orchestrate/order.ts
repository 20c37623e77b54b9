import { inGraphOrder } from '#core';
import type { Candidate } from '../propose/produce';

/** Members in graph order, in groups that can be proposed on one tree. */
export function stagesOf(candidates: Candidate[]): Candidate[][] {
  const stages: Candidate[][] = [];
  const stageOf = new Map<string, number>();
  const nodes = candidates.map((candidate) => ({ ...candidate.member, candidate }));
  // Nx's own order varies, and which of two patches in conflict is kept must not.
  nodes.sort((a, b) => (a.id < b.id ? -1 : 1));
  for (const { id, needs, candidate } of inGraphOrder(nodes)) {
    const stage = isOrdered(candidate)
      ? Math.max(-1, ...needs.map((need) => stageOf.get(need) ?? -1)) + 1
      : 0;
    stageOf.set(id, stage);
    (stages[stage] ??= []).push(candidate);
  }
  return stages;
}

export function isOrdered({ member, prepared }: Candidate): boolean {
  return member.ordered ?? prepared.definition.settings.order === 'graph';
}
