import { posix } from 'node:path';
import { isWithin } from '#disk';
import { isTestFile } from '#guard';
import { findProjectFolder, type Workspace } from '../model/workspace';

/** Tells the files of the library that declares something. In a workspace of one project, that is its folder and the tests. */
export function matchLibrary(declaringPath: string, workspace: Workspace): (path: string) => boolean {
  const project = findProjectFolder(declaringPath, workspace);
  const folder = posix.dirname(declaringPath).replace(/^\.$/, '');
  return (path) =>
    isWithin(project, path) &&
    findProjectFolder(path, workspace) === project &&
    (project !== '' || isWithin(folder, path) || isTestFile({ path }));
}
