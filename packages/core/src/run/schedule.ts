import { setMaxListeners } from 'node:events';
import { messageOf } from '#disk';
import type { EngineTask, Failure, TaskResult } from '../task';
import { executeTask, type Stopper } from './execute';
import { ReadyQueue } from './graph';
import type { Session } from './session';

const DEFAULT_CONCURRENCY = 4;

export type Outcome =
  | { kind: 'passed' }
  | { kind: 'waiting' }
  | { kind: 'failed' | 'stopped'; error: Failure; task?: string; abandoned: string[] };

/** Runs the tasks that have no result yet. At the first failure it stops the others, and waits for them. */
export function schedule(
  session: Session,
  tasks: readonly EngineTask[],
  signal: AbortSignal,
): Promise<Outcome> {
  const { concurrency = DEFAULT_CONCURRENCY } = session.options;
  const queue = new ReadyQueue(tasks.filter(({ id }) => !session.state.results[id]));
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const stopper: Stopper = { signal: controller.signal, waiters: new Set(), abandoned: [] };
  let outcome: Outcome = { kind: 'passed' };
  let running = 0;
  /** An exclusive task, from when it is next in turn until it has ended. */
  let exclusive: EngineTask | undefined;

  function stop(kind: 'failed' | 'stopped', error: Failure, task?: string): void {
    if (controller.signal.aborted) return;
    outcome = { kind, error, task, abandoned: stopper.abandoned };
    controller.abort(new Error(task ? `stopped because "${task}" failed` : error.message));
    for (const waiter of stopper.waiters) waiter();
  }

  return new Promise((resolve) => {
    const onAbort = () => stop('stopped', session.failure({ message: messageOf(signal.reason) }));
    const onFault = (error: unknown) => {
      stop('failed', session.failure({ message: `the run could not be recorded: ${messageOf(error)}` }));
    };

    function onResult({ id, status, error }: TaskResult): void {
      if (id === exclusive?.id) exclusive = undefined;
      if (status === 'succeeded' || status === 'skipped') queue.finish(id);
      else if (status === 'waiting' && outcome.kind === 'passed') outcome = { kind: 'waiting' };
      else if (error) stop('failed', { ...error, message: `task "${id}" failed: ${error.message}` }, id);
    }

    function advance(): void {
      while (running < concurrency && !controller.signal.aborted) {
        const task = exclusive ?? queue.take();
        if (task?.exclusive) exclusive = task;
        if (!task || (exclusive && running > 0)) break;
        running++;
        executeTask(session, task, stopper).then(
          (result) => next(onResult, result),
          (error) => next(onFault, error),
        );
      }
      if (running > 0) return void session.committed()?.catch(onFault);
      signal.removeEventListener('abort', onAbort);
      resolve(outcome);
    }

    function next<T>(handle: (value: T) => void, value: T): void {
      running--;
      handle(value);
      advance();
    }

    if (signal.aborted) onAbort();
    else signal.addEventListener('abort', onAbort);
    advance();
  });
}
