import type { ExecutorContext, Task } from '@nx/devkit';
import { needsOf } from './task-graph';

/**
 * Nx hashes all of a command's tasks before it runs any. A cached task that ran during or after our edits
 * would be stored under the hash of a tree it never saw. Gives the refusal, if the command has such a task.
 */
export function refuseMixing(
  editing: Task[],
  { taskGraph, projectGraph }: ExecutorContext,
): string | undefined {
  if (!taskGraph || editing.length === 0) return undefined;
  const finished = new Set(editing.map(({ id }) => id));
  for (const id of finished) for (const need of needsOf(taskGraph, id)) finished.add(need);
  // Our own cached targets check for themselves that the tree is the one that was hashed.
  const isOurs = ({ target }: Task) =>
    projectGraph.nodes[target.project]?.data.targets?.[target.target]?.executor?.startsWith(
      'nx-knack:agent-workflow',
    );
  const exposed = Object.values(taskGraph.tasks).filter(
    (task) => task.cache && !finished.has(task.id) && !isOurs(task),
  );
  if (exposed.length === 0) return undefined;

  const named =
    exposed
      .slice(0, 3)
      .map(({ id }) => id)
      .join(', ') + (exposed.length > 3 ? ' and more' : '');
  const chained = exposed.some(({ id }) =>
    needsOf(taskGraph, id).some((need) => editing.some((task) => task.id === need)),
  );
  return [
    `Nothing was run. This command also has ${named}, which Nx hashed before our edits and would cache under the wrong hash.`,
    `${chained ? 'Take our target out of their "dependsOn", and run' : 'Run'} the two one after the other:`,
    `  ${commandFor(editing)}`,
    `  ${commandFor(exposed)}`,
  ].join('\n');
}

function commandFor(tasks: Task[]): string {
  const list = (key: 'target' | 'project') => [...new Set(tasks.map(({ target }) => target[key]))].join(',');
  return `nx run-many -t ${list('target')} -p ${list('project')}`;
}
