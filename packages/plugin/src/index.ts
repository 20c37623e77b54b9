// `nx-knack`, as Nx loads it. Each name here is a promise to users.
export { preTasksExecution } from './before-tasks';
export { postTasksExecution } from './executors/pipeline/hooks';
export { createNodes, createNodes as createNodesV2 } from './inference/create-nodes';
export type { PluginOptions } from './inference/options';

export const name = 'nx-knack';
