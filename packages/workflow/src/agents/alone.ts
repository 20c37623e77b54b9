import { extendContext, type RunOptions, runWorkflow, type TaskContext } from '#core';

/** Gives a function a task's context outside any workflow. When this settles, all that it started has ended. */
export async function askAlone<T>(
  ask: (context: TaskContext) => Promise<T>,
  { artifactsDir, ...options }: Pick<RunOptions, 'cwd' | 'env' | 'signal'> & { artifactsDir?: string },
): Promise<T> {
  let outcome: PromiseSettledResult<T> | undefined;
  const execute = async (context: TaskContext) => {
    [outcome] = await Promise.allSettled([
      ask(artifactsDir ? extendContext(context, { artifactsDir }) : context),
    ]);
  };
  const { error } = await runWorkflow({ name: 'ask', tasks: [{ id: 'ask', execute }] }, options);
  if (outcome?.status === 'fulfilled') return outcome.value;
  throw outcome?.reason ?? new Error(error?.message ?? 'it was stopped');
}
