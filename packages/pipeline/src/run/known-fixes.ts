import { join } from 'node:path';
import type { WorkspacePaths } from '#disk';
import { observe } from '#observe';
import { type Attempts, hasFailed } from '../report/attempt';
import type { Pipeline } from './pipeline';

/** Records a pipeline's first failure, and gives what is known of it. Nx's hook records the pass that ends it. */
export function knownFixesFor(
  place: WorkspacePaths,
  { task, project, instincts }: Pipeline,
  attempts: Attempts,
): string | undefined {
  const failed = Object.values(attempts).flat().find(hasFailed);
  if (!failed?.exitCode || process.env.KNACK_RUN_ID) return undefined;
  const at = Date.now();
  const where = {
    cwd: place.workspace,
    folders: [join(place.workspace, project.folder)],
    project: project.name,
  };
  const ran = { command: `nx run ${task}`, exitCode: failed.exitCode, output: failed.output };
  const event = {
    id: `${task}@${at.toString(36)}`,
    at,
    source: 'pipeline',
    kind: 'command',
    ...where,
    ...ran,
  } as const;
  return observe(place, [event], { recall: instincts })[0];
}
