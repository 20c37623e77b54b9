// `nx-knack/core`. Each name here is a promise to users.
export {
  commandTask,
  type CommandTaskOptions,
  type RecoveryOptions,
  resumeWorkflow,
  rollbackWorkflow,
  runCommands,
  runWorkflow,
} from './api';
export type { Command, CommandResult } from './process/command';
export type { RunEvent, RunStatus } from './journal/events';
export type { Hook, HookEvent } from './run/hooks';
export type { RunOptions, Workflow } from './run/options';
export type { RunResult } from './journal/result';
export { defineTask, type Task, type TaskContext, type TaskOutcome, type TaskResult } from './task';
