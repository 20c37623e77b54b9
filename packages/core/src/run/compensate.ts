import { emptyResult } from '../journal/result';
import type { Execution } from '../journal/state';
import type { EngineTask } from '../task';
import { Context } from './context';
import type { Session } from './session';

/** Whether an execution may have an effect that its compensation has yet to undo. */
export function isOwed({ undo, result, compensation }: Execution): boolean {
  const hadEffect = !result || result.status === 'succeeded' || result.rollbackData !== undefined;
  return !!undo?.compensable && hadEffect && (!compensation || !!compensation.error);
}

/** The current executions, the last to finish first. Those that never finished come before all. */
export function newestFirst({ state }: Session): Execution[] {
  return [...state.finished, ...state.running]
    .filter((one) => state.executions.get(one.task) === one)
    .reverse();
}

/** One that fails is recorded, and the rest still run. */
export async function compensate(
  session: Session,
  executions: readonly Execution[],
  tasks: readonly EngineTask[],
) {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const unstoppable = new AbortController().signal;
  for (const execution of executions.filter(isOwed)) {
    const task = byId.get(execution.task);
    let error;
    try {
      const rollback = session.options.revive?.(execution) ?? task?.rollback?.bind(task);
      if (!rollback)
        throw { message: 'its rollback is defined in code; call rollbackWorkflow with that workflow' };
      const signal = task?.timeoutMs ? AbortSignal.timeout(task.timeoutMs) : unstoppable;
      const result = execution.result ?? emptyResult(execution.task, 'interrupted');
      await rollback(new Context(session, execution.task, signal), result);
    } catch (thrown) {
      error = session.failure(thrown ?? { message: 'failed with no reason given' });
    }
    session.record({ type: 'task-compensated', task: execution.task, error });
    try {
      session.commit();
    } catch {
      // A disk that has filled since is no reason to leave the other effects standing. The last commit reports it.
    }
  }
  await session.commands?.endLingering();
}

/** The effects outside the tree that are still there, each with the reason. */
export function remainingEffects({ state }: Session): string[] {
  const remains = [...state.finished, ...state.running].flatMap(({ task, undo, compensation }) => {
    if (compensation?.error) return `task "${task}" could not be undone: ${compensation.error.message}`;
    return undo?.irreversible ? `task "${task}" is irreversible` : [];
  });
  return [...new Set(remains)];
}
