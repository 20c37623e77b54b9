import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Diagnostic, shapeOf } from '#diagnose';
import { lastProjectGraph, outputFolder, treePath, type WorkspacePaths } from '#disk';
import type { PipelineResult } from '#pipeline';
import { count } from '#terminal';
import { annotate, type Annotation } from './annotations';
import { detail } from './markdown';
import { type CiReport, joinReport } from './report';

const MOST_DETAILS = 30;

/** Of the pipelines whose results are on disk. */
export function reportOnPipelines(place: WorkspacePaths, target: string): CiReport {
  const results = lastProjectGraph(place.workspace).flatMap(({ folder }) => {
    const file = join(place.workspace, outputFolder(folder, target), 'results.json');
    return existsSync(file) ? { ...(JSON.parse(readFileSync(file, 'utf8')) as PipelineResult), folder } : [];
  });
  const failures = results.flatMap(({ project, folder, stages }) =>
    stages
      .filter(({ status }) => status === 'failed')
      .map((stage) => ({ ...stage, folder, title: `${project}: ${stage.stage}` })),
  );

  const causes = new Map<string, Annotation[]>();
  for (const { title, folder, reason = 'failed', diagnosis } of failures) {
    const errors: Diagnostic[] = diagnosis?.diagnostics.length
      ? diagnosis.diagnostics
      : [{ message: reason }];
    for (const error of errors) {
      const { code, message, line } = error;
      const key = JSON.stringify([code, shapeOf(message)]);
      const annotation = { message, title, file: fileOf(error, folder, place), line };
      if (!causes.get(key)?.push(annotation)) causes.set(key, [annotation]);
    }
  }
  const passed = results.filter(({ status }) => status === 'passed').length;
  return joinReport(
    [
      `## Checks: ${passed} of ${count(results.length, 'project')} pass`,
      ...failures.slice(0, MOST_DETAILS).map(({ title, digest, reason }) => detail(title, digest || reason)),
    ],
    annotate('error', [...causes.values()]),
  );
}

/** From the repository's root, as GitHub wants it. */
export function fileOf(
  { path, file }: Pick<Diagnostic, 'path' | 'file'>,
  folder: string,
  { workspace, root }: WorkspacePaths,
): string | undefined {
  if (path) return treePath(root, join(workspace, path));
  const found = file && [folder, ''].map((from) => resolve(workspace, from, file)).find(existsSync);
  return found ? treePath(root, found) : undefined;
}
