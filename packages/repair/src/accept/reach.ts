// Where the repair of a branch may edit: the projects that have failed, their dependencies, and files of no project.
import { dependenciesOf, ownerOf } from '#checks';
import type { Graph } from '../state/workspace';

export function listEditableProjects(failedProjects: readonly string[], graph: Graph): Graph {
  // A failure of Nx itself may come from anywhere.
  if (failedProjects.length === 0) return graph;
  const needed = new Set(failedProjects.flatMap((name) => dependenciesOf(graph, name)));
  return graph.filter((project) => failedProjects.includes(project.name) || needed.has(project));
}

/** Tells the paths, from the workspace's root, that may be edited. */
export function matchReach(failedProjects: readonly string[], graph: Graph): (path: string) => boolean {
  const editable = new Set(listEditableProjects(failedProjects, graph));
  return (path) => {
    const owner = ownerOf(graph, path);
    return owner === undefined || owner.folder === '' || editable.has(owner);
  };
}
