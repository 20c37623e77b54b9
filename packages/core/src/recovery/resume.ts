import { UsageError } from '#disk';
import { childrenOf, lastSignOfLife, type StoredRun } from '../journal/history';
import { resultOf, type RunResult } from '../journal/result';
import type { RunState } from '../journal/state';
import { send } from '../process/end';
import { isSurelyAlive } from '../process/table';
import { checkWorkflow } from '../run/check-workflow';
import { drive, endAccepted } from '../run/drive';
import { endRollback, endRun } from '../run/end';
import type { EngineOptions, EngineWorkflow } from '../run/options';
import { outlineOf } from '../run/outline';
import type { Session } from '../run/session';
import { inheritedBy, undo } from '../run/undo';
import { moveIntoWorktree } from '../run/move-in';
import { clearAfterCrash } from './after-crash';
import { type Doubt, mindingLateWrites } from './late-writes';
import { setBack, tasksToRepeat } from './set-back';
import { reopen } from './take-over';

interface ResumeOptions extends EngineOptions {
  /** Approves the tasks that are waiting. */
  approve?: boolean;
  /** The files that define the workflow. An edit to one is the user's, and is never taken back. */
  sources?: readonly string[];
}

/** Whether anything is left to do: the run died, waits, or failed with rollback switched off. */
export function isResumable({ end, phase }: RunState): boolean {
  return !end || (phase === 'working' && end.status !== 'succeeded');
}

export async function resumeStored(
  run: StoredRun,
  workflow: EngineWorkflow,
  options: ResumeOptions,
): Promise<RunResult> {
  checkWorkflow(workflow, options);
  if (!isResumable(run.state)) return resultOf(run.state, run.folder);
  const missing = run.state.header.withheld.filter((name) => options.inputs?.[name] === undefined);
  if (missing.length > 0 && run.state.phase === 'working') {
    throw new UsageError(`The input "${missing[0]}" looked like a secret and was not stored. Give it again.`);
  }
  const diedAt = lastSignOfLife(run.folder);

  return reopen(run, options, async (session, signal) => {
    const { state } = session;
    if (!isResumable(state)) return resultOf(state, run.folder);
    if (!state.end) await endLeftovers(session, run.stateDir, diedAt);
    if (state.phase === 'rolling-back') return endRollback(session, await undo(session, workflow));
    if (state.phase === 'accepted') return endAccepted(session);

    if (options.approve) approveWaiting(session, workflow);
    session.record({
      type: 'run-resumed',
      tasks: outlineOf(workflow.tasks, session),
      owner: session.owner,
    });
    session.commit();
    const doubt: Doubt = { tasks: [], changes: [] };
    const tasks = workflow.tasks.map((task) => mindingLateWrites(session, task, doubt));
    return drive(session, { ...workflow, tasks }, signal, async () => {
      const request = options.guard?.worktree;
      if (request && state.header.guard?.isolated) {
        await moveIntoWorktree(session, request, undefined, signal);
      }
      Object.assign(doubt, await setBack(session, workflow.tasks, options.sources ?? [], diedAt));
    });
  });
}

/** An approval holds for the work that was shown. If that is done again, so is the asking. */
function approveWaiting(session: Session, { tasks }: EngineWorkflow): void {
  const again = tasksToRepeat(session.state, tasks);
  for (const { id, needs = [] } of tasks.filter(
    (task) => task.approval && session.state.questions.has(task.id),
  )) {
    if (!needs.some((need) => again.has(need))) session.record({ type: 'task-approved', task: id });
    else session.log('warn', `The tasks before "${id}" have changed and run again, so it asks again.`);
  }
}

/** Closes an interrupted run with the tree as it stands. It can still be rolled back later. */
export function abandonStored(run: StoredRun, options: EngineOptions): Promise<RunResult> {
  if (run.state.end) return Promise.resolve(resultOf(run.state, run.folder));
  const diedAt = lastSignOfLife(run.folder);
  return reopen(run, options, async (session) => {
    await endLeftovers(session, run.stateDir, diedAt);
    for (const child of childrenOf(run.stateDir, session.runId))
      await abandonStored(child, inheritedBy(session));
    session.runTree?.close();
    return endRun(session, 'interrupted', { error: { message: 'abandoned, with the tree as it stood' } });
  });
}

/** A nested run that outlived its parent would answer TERM by rolling back the very work that we came to keep. */
async function endLeftovers(session: Session, stateDir: string, diedAt: number): Promise<void> {
  const nested = (runId: string): StoredRun[] =>
    childrenOf(stateDir, runId).flatMap((child) => [child, ...nested(child.state.header.runId)]);
  for (const { state } of nested(session.runId)) {
    if (!state.end && state.owner.pid !== process.pid && isSurelyAlive(state.owner))
      send(state.owner.pid, 'SIGKILL');
  }
  await clearAfterCrash(session, diedAt);
}
