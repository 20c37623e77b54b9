import { statSync } from 'node:fs';
import { join } from 'node:path';
import { changedSince, dependenciesOf } from '#checks';
import { isWithin, lastProjectGraph } from '#disk';
import { readResult } from '../report/result';
import type { Batch, Pipeline } from './pipeline';

/**
 * The pipelines that passed last time, and in whose project and dependencies no file has changed since. No stage of
 * theirs is expected to fail, so all their targets can share one Nx.
 */
export function expectedToPass({ place: { workspace }, pipelines }: Batch): Pipeline[] {
  const passes = pipelines.flatMap((pipeline) => {
    const file = join(workspace, pipeline.output, 'results.json');
    const at = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
    return at !== undefined && readResult(file)?.status === 'passed' ? { pipeline, at } : [];
  });
  const changed = passes.length > 0 && changedSince(workspace, Math.min(...passes.map(({ at }) => at)));
  if (!changed) return [];

  const graph = lastProjectGraph(workspace);
  const folders = graph.map(({ folder }) => folder).filter(Boolean);
  if (changed.some((path) => !folders.some((folder) => isWithin(folder, path)))) return [];
  return passes
    .map(({ pipeline }) => pipeline)
    .filter(({ project }) => {
      const reached = [project, ...dependenciesOf(graph, project.name)];
      return !changed.some((path) => reached.some(({ folder }) => isWithin(folder, path)));
    });
}
