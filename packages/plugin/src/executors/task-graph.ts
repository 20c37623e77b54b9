import type { ExecutorContext, Task, TaskGraph } from '@nx/devkit';

/** The ids of the tasks that one depends on. Nx 24 lists edges, and earlier versions the ids alone. */
export function needsOf(graph: TaskGraph | undefined, id: string): string[] {
  const edges: (string | { id: string })[] = graph?.dependencies[id] ?? [];
  return edges.map((edge) => (typeof edge === 'string' ? edge : edge.id));
}

/** The task of an executor that is not run as a batch. Called from code, it has no graph, and counts as uncached. */
export function ownTask({
  projectName: project = '',
  targetName: target = '',
  taskGraph,
}: ExecutorContext): Task {
  const known = Object.values(taskGraph?.tasks ?? {}).find(
    (one) => one.target.project === project && one.target.target === target,
  );
  return (
    known ?? {
      id: `${project}:${target}`,
      target: { project, target },
      overrides: {},
      outputs: [],
      cache: false,
    }
  );
}
