import { runWorkflow } from '../src/public';

export const task = (id, rest = {}) => ({ id, execute() {}, ...rest });
export const failing = (id, rest = {}) =>
  task(id, { execute: () => Promise.reject(new Error('boom')), ...rest });
export const run = (tasks, options = {}) => runWorkflow({ name: 'demo', tasks }, options);
export const statuses = ({ tasks }) => Object.fromEntries(tasks.map(({ id, status }) => [id, status]));
export const aborted = (signal) => new Promise((resolve) => signal.addEventListener('abort', resolve));
