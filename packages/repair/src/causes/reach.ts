// Where the repair of a branch may edit: the failing projects, their dependencies, and files of no project.
import { dependenciesOf, ownerOf } from '#checks';
import type { GraphProject } from '#disk';
import { type CheckedTree, errorsOf, failuresOf } from '../measure/checked-tree';

export function editableProjects(
  tree: CheckedTree,
  opened: readonly string[],
  graph: readonly GraphProject[],
): GraphProject[] {
  const failing = new Set([
    ...opened,
    ...failuresOf(tree).flatMap(({ task }) => task?.project ?? []),
    ...errorsOf(tree).flatMap(({ project }) => project ?? []),
  ]);
  // A failure of Nx itself may come from anywhere.
  if (failing.size === 0) return [...graph];
  const needed = new Set([...failing].flatMap((name) => dependenciesOf(graph, name)));
  return graph.filter((project) => failing.has(project.name) || needed.has(project));
}

/** Paths start at the workspace's root. */
export function findOutOfReach(
  paths: readonly string[],
  editable: readonly GraphProject[],
  graph: readonly GraphProject[],
): string[] {
  return paths.filter((path) => {
    const owner = ownerOf(graph, path);
    return owner !== undefined && owner.folder !== '' && !editable.includes(owner);
  });
}
