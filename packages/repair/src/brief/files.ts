import { join, resolve } from 'node:path';
import { type CheckResult, commandsOf, importedBy } from '#checks';
import { programsIn } from '#diagnose';
import { isFile, treePath } from '#disk';
import type { RepairStep } from '../state/step';

const MOST_FILES = 6;

/** The files that the errors name, or else the check's own script, and what those import. They are absolute. */
export function listRelevantFiles(failures: readonly CheckResult[], step: RepairStep): string[] {
  const { workspace, context } = step;
  const named = failures.flatMap((failure) => {
    const commands = commandsOf(failure, step);
    const folders = [...commands.map(({ folder }) => folder), context.cwd, workspace];
    const findFile = (file: string) =>
      folders.map((folder) => resolve(folder, file.replace(/^file:\/\//, ''))).find(isFile);
    return [
      ...failure.errors
        .slice(0, MOST_FILES ** 2)
        .flatMap(({ path, file }) => (path ? join(workspace, path) : (file && findFile(file)) || [])),
      ...commands.flatMap(({ command, folder }) => programsIn(command, folder)),
    ];
  });
  const isOurs = (file: string) => !/(^|\/)node_modules\//.test(treePath(workspace, file) ?? 'node_modules/');
  return importedBy([...new Set(named)].filter(isOurs).slice(0, MOST_FILES))
    .filter(isOurs)
    .slice(0, MOST_FILES);
}
