import type { ProjectGraph } from '@nx/devkit';
import { ancestorsOf } from '#disk';
import type { Project } from '#stages';

/** Every project by name, with the targets that Nx has settled on. */
export function projectsOf({ nodes }: ProjectGraph): Map<string, Project> {
  const holders = holdersAmong(Object.values(nodes).map(({ data }) => folderOf(data.root)));
  return new Map(
    Object.entries(nodes).map(([name, { data }]) => {
      const { root, targets = {}, namedInputs } = data;
      const folder = folderOf(root);
      return [name, { name, folder, targets, namedInputs, holdsOthers: holders.has(folder) }];
    }),
  );
}

/** The folders that have one of these below them. */
export function holdersAmong(folders: string[]): Set<string> {
  return new Set(folders.filter(Boolean).flatMap((folder) => [...ancestorsOf(folder), '']));
}

export function folderOf(root: string): string {
  return root === '.' ? '' : root;
}
