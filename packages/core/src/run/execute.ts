import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, sha256, Suspension } from '#disk';
import type { Undo } from '../journal/events';
import { emptyResult, totals } from '../journal/result';
import type { EngineTask, Failure, TaskOutcome, TaskResult, Values } from '../task';
import { Context } from './context';
import { RunTree } from './run-tree';
import type { Session } from './session';
import { usageAt, usageBetween } from './usage';

/** How long a task that was told to stop is waited for. JavaScript cannot be ended from outside. */
const PATIENCE_MS = 30_000;

/** Stops a run's tasks, and gives up on those that will not stop. */
export interface Stopper {
  signal: AbortSignal;
  /** The signal calls each of these. One listener per task would cost more than the task. */
  waiters: Set<() => void>;
  abandoned: string[];
}

/** Takes one task from its condition to its result, and records both. Throws only if the journal fails. */
export async function executeTask(session: Session, task: EngineTask, stopper: Stopper): Promise<TaskResult> {
  const { id } = task;
  let undo: Undo | undefined;
  const disturbance = session.runTree && lookAtTree(session, session.runTree, task);
  if (disturbance) return finish(session, { ...emptyResult(id, 'failed'), error: disturbance });
  if (task.condition || task.preconditions || task.approval || task.undoPlan) {
    const context = new Context(session, id, stopper.signal);
    try {
      if (task.condition && !(await task.condition(context)))
        return finish(session, emptyResult(id, 'skipped'), {
          fingerprint: session.storage && fingerprintOf(task),
        });
      for (const { description, check } of task.preconditions ?? []) {
        if (!(await check(context))) throw { message: `a precondition does not hold: ${description}` };
      }
      if (task.approval && !session.state.approved.has(id)) {
        return finish(session, emptyResult(id, 'waiting'), {
          question: session.scrubber.text(task.approval(context)),
        });
      }
      const plan = task.undoPlan?.(context);
      if (plan !== undefined) undo = { compensable: true, plan };
    } catch (error) {
      return finish(session, { ...emptyResult(id, 'failed'), error: session.failure(error) });
    }
  }
  const hooked = session.hooks.length > 0 && {
    runId: session.runId,
    workflow: session.state.header.name,
    task,
  };
  if (hooked) await session.runHooks({ ...hooked, phase: 'beforeTask' });
  if (stopper.signal.aborted) return finish(session, emptyResult(id, 'cancelled'));

  if (task.rollback) undo = { ...undo, compensable: true };
  if (task.irreversible) undo = { ...undo, irreversible: true };
  session.record({
    type: 'task-started',
    task: id,
    fingerprint: session.storage && fingerprintOf(task),
    undo,
  });
  if (session.storage) await session.committed();

  const attempted = await attemptWithRetries(session, task, stopper);
  if (session.runTree) await session.runTree.checkpoints.hearChanges();
  const result =
    attempted instanceof Suspension
      ? finish(session, emptyResult(id, 'waiting'), {
          question: session.scrubber.text(attempted.message),
          suspended: { carried: attempted.carried },
        })
      : finish(session, attempted);
  if (hooked) {
    session.commit();
    await session.runHooks({ ...hooked, phase: 'afterTask', result: { ...result } });
  }
  return result;
}

/** No task starts on files that the user's git commands have replaced. The first check notes the tree that it gets. */
function lookAtTree(
  session: Session,
  runTree: RunTree,
  { id, role, namesEdits }: EngineTask,
): Failure | undefined {
  try {
    if (role !== 'check') runTree.nameEditsOf(namesEdits ? id : undefined);
    const checkpoint = session.state.open?.checkpoint;
    if (role === 'check') runTree.stopIfFilesReplaced(runTree.beginChecks());
    else if (checkpoint && runTree.showsNewGit(checkpoint)) runTree.stopIfFilesReplaced(runTree.snapshot());
    return undefined;
  } catch (error) {
    return session.failure(error);
  }
}

const fingerprints = new WeakMap<object, string>();

export function fingerprintOf({ fingerprint, execute }: EngineTask): string {
  if (fingerprint) return fingerprint;
  if (!fingerprints.has(execute)) fingerprints.set(execute, sha256(String(execute)).slice(0, 16));
  return fingerprints.get(execute) ?? '';
}

function finish(
  session: Session,
  result: TaskResult,
  more?: { question?: string; fingerprint?: string; suspended?: { carried?: unknown } },
): TaskResult {
  let checkpoint;
  try {
    if (result.status === 'succeeded') checkpoint = session.runTree?.checkpoints.take();
  } finally {
    // Even with no snapshot, the task's effects are real and its rollback data must be kept.
    const scrubbedOutputs = scrubStoredOutputs(session, result);
    session.record({ type: 'task-finished', task: result.id, result, scrubbedOutputs, checkpoint, ...more });
  }
  return result;
}

function scrubStoredOutputs(session: Session, { outputs }: TaskResult): Values | undefined {
  if (!session.storage || Object.keys(outputs).length === 0) return undefined;
  const stored = JSON.stringify(outputs);
  const { needles, value: scrub } = session.scrubber;
  const hasSecret = needles.some((needle) => stored.includes(JSON.stringify(needle).slice(1, -1)));
  return hasSecret ? scrub(outputs) : undefined;
}

async function attemptWithRetries(session: Session, task: EngineTask, stopper: Stopper) {
  const { times = 0, delayMs = 1000, factor = 2, maxDelayMs = 60_000 } = task.retry ?? {};
  const startedAt = performance.now();
  const before = usageAt(startedAt);
  const commands: Context['commands'] = [];
  const result = emptyResult(task.id, 'succeeded');

  for (;;) {
    result.attempts++;
    const outcome = await attempt(session, task, stopper, commands);
    result.outputs = outcome.outputs ?? result.outputs;
    result.artifacts = outcome.artifacts ?? result.artifacts;
    if (outcome.rollbackData !== undefined) result.rollbackData = outcome.rollbackData;
    const error = outcome.error ?? (session.storage && unstorable(result));
    if (error === undefined) break;
    if (error instanceof Suspension) return error;

    const cancelled = stopper.signal.aborted;
    await session.commands?.endTask(task.id);
    const isLast = result.attempts > times || (Object(error) as Failure).isFinal === true;
    if (cancelled || isLast || stopper.abandoned.includes(task.id)) {
      result.status = cancelled ? 'cancelled' : 'failed';
      result.error = session.failure(cancelled ? { message: messageOf(stopper.signal.reason) } : error);
      if (session.storage) unstorable(result);
      break;
    }
    const pause = Math.min(delayMs * factor ** (result.attempts - 1), maxDelayMs);
    const retrying = {
      task: task.id,
      attempt: result.attempts + 1,
      delayMs: pause,
      error: session.failure(error),
    };
    session.mention({ type: 'task-retrying', ...retrying });
    // If the run stops meanwhile, the next attempt ends before it begins.
    await sleep(pause, undefined, { signal: stopper.signal }).catch(() => {});
  }

  const endedAt = performance.now();
  const wallMs = endedAt - startedAt;
  result.metrics =
    commands.length > 0 ? totals(wallMs, commands) : usageBetween(before, usageAt(endedAt), wallMs);
  return result;
}

function attempt(session: Session, task: EngineTask, stopper: Stopper, commands: Context['commands']) {
  if (stopper.signal.aborted) return { error: stopper.signal.reason as unknown } as TaskOutcome;
  return new Promise<TaskOutcome>((resolve) => {
    const { timeoutMs } = task;
    const own = timeoutMs === undefined ? undefined : new AbortController();
    const context = new Context(session, task.id, own?.signal ?? stopper.signal);
    let timeout: NodeJS.Timeout | undefined;
    let patience: NodeJS.Timeout | undefined;
    let late: { message: string } | undefined;

    const settle = (outcome: TaskOutcome) => {
      stopper.waiters.delete(stop);
      clearTimeout(timeout);
      clearTimeout(patience);
      for (const command of context.commands) commands.push(command);
      const digest = (outcome.error as { digest?: string } | undefined)?.digest;
      // A task that finishes late has failed, but what it did must still be undone.
      const done = outcome.error === undefined ? { rollbackData: outcome.rollbackData ?? null } : {};
      resolve(late ? { ...outcome, ...done, error: { ...late, digest } } : outcome);
    };
    const stop = () => {
      own?.abort(late ? new Error(late.message) : stopper.signal.reason);
      patience ??= setTimeout(() => {
        stopper.abandoned.push(task.id);
        settle({ error: { message: 'did not stop when told to' } });
      }, PATIENCE_MS);
    };
    stopper.waiters.add(stop);
    if (timeoutMs !== undefined) {
      timeout = setTimeout(() => {
        late = {
          message: `timed out after ${timeoutMs < 1000 ? `${timeoutMs} ms` : `${timeoutMs / 1000} s`}`,
        };
        stop();
      }, timeoutMs);
    }
    const fail = (error: unknown) => settle({ error: error ?? { message: 'failed with no reason given' } });
    try {
      Promise.resolve(task.execute(context)).then((outcome) => settle(outcomeOf(outcome)), fail);
    } catch (error) {
      fail(error);
    }
  });
}

function outcomeOf(returned: TaskOutcome | void): TaskOutcome {
  if (typeof returned !== 'object' || returned === null) return {};
  return returned.error === null ? { ...returned, error: undefined } : returned;
}

/** Drops what the journal cannot hold, and says so. */
function unstorable(result: TaskResult): { message: string } | undefined {
  let fault;
  for (const key of ['outputs', 'rollbackData'] as const) {
    try {
      if (result[key] !== undefined) JSON.stringify(result[key]);
    } catch (error) {
      result[key] = {};
      fault = { message: `its ${key} cannot be stored as JSON: ${messageOf(error)}` };
    }
  }
  return fault;
}
