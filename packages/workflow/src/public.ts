// `nx-knack/workflow`. Each name here is a promise to users.
import { fileURLToPath } from 'node:url';
import { type RunOptions, type RunResult, runWorkflow } from '#core';
import type { CustomTask } from './custom-task';
import type { WorkflowFile } from './file/schema';
import { loadTask, withOptions } from './kinds/uses';

export { z } from 'zod';
export type { CustomTask, WorkflowFile };

/** Types the default export of an `agent-workflow.ts`. */
export function defineWorkflow(workflow: WorkflowFile): WorkflowFile {
  return workflow;
}

/** Types a task for `uses`: its options from their schema, and its rollback data from `execute`. */
export function defineTask<Options = Record<string, unknown>, RollbackData = undefined>(
  task: CustomTask<Options, RollbackData>,
): CustomTask<Options, RollbackData> {
  return task;
}

export interface TryOptions extends Pick<RunOptions, 'cwd' | 'env' | 'inputs'> {
  /** As a workflow would give them under `with`. */
  options?: Record<string, unknown>;
  /** Fail the run after the task, so that its `rollback` is called. No snapshot is taken. */
  thenRollBack?: boolean;
}

/**
 * Runs one task in the real engine, for a test. Gives its result, and throws if it or its rollback fails.
 * A test runner that cannot load TypeScript passes the URL of the task's file.
 */
export async function tryTask<Options, RollbackData>(
  task: CustomTask<Options, RollbackData> | URL,
  { options = {}, thenRollBack, ...rest }: TryOptions = {},
): Promise<RunResult['tasks'][number]> {
  const custom = (
    'href' in task ? (await loadTask(fileURLToPath(task), { workspace: process.cwd() })).task : task
  ) as CustomTask<Options>;
  const { tasks, remains } = await runWorkflow(
    {
      name: 'try',
      tasks: [
        {
          id: 'task',
          execute: (context) => custom.execute(withOptions(context, custom, options)),
          rollback: (context, result) => custom.rollback?.(withOptions(context, custom, options), result),
        },
        {
          id: 'later',
          needs: ['task'],
          execute: () => (thenRollBack ? { error: 'asked to roll back' } : {}),
        },
      ],
    },
    rest,
  );
  const [result] = tasks;
  if (!result || result.error || remains.length > 0)
    throw new Error(result?.error?.message ?? remains.join('; '));
  return result;
}
