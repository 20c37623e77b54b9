// `nx-knack`, as Nx loads it. Each name here is a promise to users.
export { postTasksExecution } from './after-tasks';
export { preTasksExecution } from './before-tasks';
export { createNodes, createNodes as createNodesV2 } from './inference/create-nodes';
export type { PluginOptions } from './inference/options';

export const name = 'nx-knack';
