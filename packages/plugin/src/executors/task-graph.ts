import type { TaskGraph } from '@nx/devkit';

/** The ids of the tasks that one depends on. Nx 24 lists edges, and earlier versions the ids alone. */
export function needsOf(graph: TaskGraph | undefined, id: string): string[] {
  const edges: (string | { id: string })[] = graph?.dependencies[id] ?? [];
  return edges.map((edge) => (typeof edge === 'string' ? edge : edge.id));
}
