import { messageOf } from '#disk';
import type { RunResult } from '../journal/result';
import type { Failure } from '../task';
import { Context } from './context';
import { endRollback, endRun } from './end';
import type { EngineWorkflow } from './options';
import { type Outcome, schedule } from './schedule';
import type { Session } from './session';
import { undo } from './undo';

type Failed = Extract<Outcome, { error: Failure }>;

/** Runs what is left of a workflow, and brings the run to an end. `prepare` may fail as a task would. */
export async function drive(
  session: Session,
  workflow: EngineWorkflow,
  signal: AbortSignal,
  prepare?: () => Promise<void>,
): Promise<RunResult> {
  const moment = { runId: session.runId, workflow: workflow.name };
  await session.runHooks({ ...moment, phase: 'beforeRun' });
  let outcome: Outcome;
  try {
    await prepare?.();
    if (session.runTree) {
      outcome = await session.runTree.runUntilAccepted(workflow, signal);
    } else {
      outcome = await schedule(session, workflow.tasks, signal);
      await session.commands?.endLingering();
    }
  } catch (error) {
    outcome = { kind: signal.aborted ? 'stopped' : 'failed', error: session.failure(error), abandoned: [] };
  }
  const result = await conclude(session, workflow, outcome, signal);
  await session.runHooks({ ...moment, phase: 'afterRun', result: { ...result } });
  return result;
}

/** The edits have passed. A run that only proposes them now takes them out of the tree again. */
export async function endAccepted(session: Session): Promise<RunResult> {
  const { runTree, state } = session;
  const { proposes, isolated } = state.header.guard ?? {};
  // Edits that wait to be applied would be lost with a failure, so there the run around this one fails.
  if (state.shortfall && !proposes && !isolated)
    return endRun(session, 'failed', { error: { message: state.shortfall } });
  if (runTree && !runTree.isolated && proposes) {
    const remains = await runTree.restore();
    const { conflicts = [], obstacles = [] } = state.restores.at(-1) ?? {};
    if (conflicts.length + obstacles.length + remains.length > 0) {
      return endRollback(session, remains, { message: 'the tree could not be left as it was found' });
    }
  }
  return endRun(session, 'succeeded');
}

async function conclude(session: Session, workflow: EngineWorkflow, outcome: Outcome, signal: AbortSignal) {
  if (outcome.kind === 'passed') {
    const ending = workflow.conclude?.(session.runId);
    if (ending) return endRun(session, ending.status, { error: ending.error });
    return endAccepted(session);
  }
  if (outcome.kind === 'waiting') {
    session.runTree?.close();
    return endRun(session, 'waiting');
  }
  const { state, options } = session;
  const standing = outcome.kind === 'stopped' ? 'interrupted' : 'failed';
  if (options.rollback === false || keepsEdits(session, workflow, outcome)) {
    await session.commands?.endAll();
    session.runTree?.close();
    return endRun(session, standing, { error: outcome.error });
  }

  const remains = await undo(session, { tasks: workflow.tasks, error: outcome.error });
  remains.push(...outcome.abandoned.map((task) => `task "${task}" did not stop, and may still be running`));
  const compensated = state.finished.some(({ compensation }) => compensation);
  if (!state.header.guard && !state.header.group && !compensated && remains.length === 0) {
    // There was nothing to undo with, so "rolled back" would claim too much.
    return endRun(session, standing, { error: outcome.error });
  }
  return endRollback(session, remains, await explain(session, workflow, outcome, signal));
}

/** Edits that are only proposed, or that the user's git commands have disturbed, are never kept in part. */
function keepsEdits({ state, runTree }: Session, workflow: EngineWorkflow, { kind, task }: Failed): boolean {
  const result = task === undefined ? undefined : state.results[task];
  const isInPlace = runTree !== undefined && !state.header.guard?.proposes && !runTree.whyDisturbed();
  return kind === 'failed' && isInPlace && result !== undefined && !!workflow.keepsEdits?.(result);
}

async function explain(
  session: Session,
  workflow: EngineWorkflow,
  { task, error }: Failed,
  signal: AbortSignal,
) {
  const { runTree } = session;
  const disturbance = runTree?.whyDisturbed();
  if (disturbance) return session.failure({ message: disturbance });
  const explanation = task === undefined ? undefined : workflow.explain?.(task);
  if (!explanation || !runTree) return error;
  runTree.open();
  let { message } = error;
  try {
    const { timeoutMs } = explanation;
    const limited = timeoutMs ? AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]) : signal;
    const reworded = await explanation.reword(new Context(session, `${task} (before)`, limited));
    if (!signal.aborted) message = reworded;
  } catch (thrown) {
    if (!signal.aborted)
      session.log('warn', `Could not tell if this failed before the run: ${messageOf(thrown)}`);
  }
  await session.commands?.endLingering();
  await runTree.restore();
  return { ...error, message: session.scrubber.text(message) };
}
