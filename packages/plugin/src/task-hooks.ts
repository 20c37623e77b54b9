export { postTasksExecution } from './after-tasks';
export { preTasksExecution } from './before-tasks';
