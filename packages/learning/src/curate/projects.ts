import { statSync } from 'node:fs';
import type { WorkspacePaths } from '#disk';
import { withLibrary } from '../instincts/open';
import { learningPathsOf } from '../record/paths';
import { archiveFiles, logFiles } from '../record/log';
import { hasLearned, listClones, register } from '../record/workspaces';

interface WorkspaceReport {
  id: string;
  name: string;
  remote?: string;
  clones: string[];
  instincts: number;
  observationBytes: number;
  lastSeen: string;
}

/** The workspaces that this user has learned in, with the clones of each as one. */
export function listWorkspaces(here: WorkspacePaths): WorkspaceReport[] {
  register(here);
  const clones = listClones();
  return clones
    .filter((clone) => clones.find(({ id }) => id === clone.id) === clone)
    .map(({ id, name, remote, lastSeen }) => {
      const homes = clones.filter((clone) => clone.id === id).map(learningPathsOf);
      const ids = homes
        .filter(hasLearned)
        .flatMap((paths) => withLibrary(paths, {}, (library) => library.find('folder != ?', library.global)))
        .map((one) => one.id);
      const files = homes.flatMap((paths) => [...logFiles(paths), ...archiveFiles(paths)]);
      return {
        ...{ id, name, remote, lastSeen },
        clones: homes.map(({ workspace }) => workspace),
        instincts: new Set(ids).size,
        observationBytes: files.reduce(
          (sum, file) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0),
          0,
        ),
      };
    });
}
