// `nx-knack`, as Nx loads it. Each name here is a promise to users.
import type { PostTasksExecution, PreTasksExecution } from '@nx/devkit';
import type * as TaskHooks from './task-hooks';

export { createNodes, createNodes as createNodesV2 } from './inference/create-nodes';
export type { PluginOptions } from './inference/options-schema';

export const name = 'nx-knack';

export const preTasksExecution: PreTasksExecution = (options, context) =>
  taskHooks().preTasksExecution(options, context);
export const postTasksExecution: PostTasksExecution = (options, context) =>
  taskHooks().postTasksExecution(options, context);

/** Building the graph needs neither. They load together, because a task between them may replace `node_modules`. */
function taskHooks(): typeof TaskHooks {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('./task-hooks') as typeof TaskHooks;
}
