import { lstatSync } from 'node:fs';
import { UsageError } from '../errors';
import { inGraphOrder } from '../graph';
import { identify } from '../process/table';
import { readLedger, type Stretch } from '../snapshot/ledger';
import { onDisk } from '../snapshot/names';
import { isFileChange, restoreFiles } from '../snapshot/restore';
import { Scope } from '../snapshot/scope';
import type { EngineTask } from '../task';
import { moveIntoWorktree } from '../worktree/move-in';
import { compensate, newestFirst } from './compensate';
import { drive, endAccepted } from './drive';
import { fingerprintOf } from './execute';
import type { TreeGuard } from './guard';
import { childrenOf, isLive, lastSignOfLife, type StoredRun } from './history';
import { outlineOf, reopen } from './open';
import type { EngineOptions, EngineWorkflow } from './options';
import { resultOf, type RunResult } from './result';
import { checkWorkflow } from './run';
import type { Session } from './session';
import type { Execution, RunState } from './state';
import { endRollback, endRun, inheritedBy, rollbackStored, undo } from './undo';

/** A write this soon after the last heartbeat may still be the run's own. */
const DYING_MS = 1000;

export interface ResumeOptions extends EngineOptions {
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
    if (!state.end) await session.commands.endAll();
    if (state.phase === 'rolling-back') return endRollback(session, await undo(session, workflow));
    if (state.phase === 'accepted') return endAccepted(session);

    for (const task of options.approve ? state.questions.keys() : [])
      session.record({ type: 'task-approved', task });
    session.record({
      type: 'run-resumed',
      tasks: outlineOf(workflow.tasks, session),
      owner: identify(process.pid),
    });
    session.commit();
    return drive(session, workflow, signal, async () => {
      const request = options.guard?.worktree;
      if (request && state.header.guard?.isolated) {
        await moveIntoWorktree(session, request, undefined, signal);
      }
      await setBack(session, workflow.tasks, options.sources ?? [], diedAt);
    });
  });
}

/** Closes an interrupted run with the tree as it stands. It can still be rolled back later. */
export function abandonStored(run: StoredRun, options: EngineOptions): Promise<RunResult> {
  if (run.state.end) return Promise.resolve(resultOf(run.state, run.folder));
  return reopen(run, options, async (session) => {
    await session.commands.endAll();
    for (const child of childrenOf(run.stateDir, session.runId))
      await abandonStored(child, inheritedBy(session));
    session.guard?.close();
    return endRun(session, 'interrupted', { error: { message: 'abandoned, with the tree as it stood' } });
  });
}

/** Undoes what must be done again: unfinished tasks, tasks whose definition changed, and what needs them. */
async function setBack(
  session: Session,
  tasks: readonly EngineTask[],
  sources: readonly string[],
  diedAt: number,
) {
  const { state, guard, disk } = session;
  if (disk && !state.header.group) {
    const nested = childrenOf(disk.stateDir, session.runId).filter((run) => !run.state.end && !isLive(run));
    for (const child of nested.reverse()) await rollbackStored(child, inheritedBy(session));
  }
  const again = tasksToRepeat(state, tasks);
  const executions = newestFirst(session).filter(({ task }) => again.has(task));

  const halfMade = guard && takeOver(session, guard, sources, diedAt);
  await compensate(session, executions, tasks);
  for (const { task, compensation } of executions) {
    if (compensation?.error)
      session.log('warn', `Task "${task}" runs again, not undone: ${compensation.error.message}`);
  }
  if (guard) rewind(session, guard, executions, halfMade, sources);
  for (const task of again) session.record({ type: 'task-reset', task });
  if (guard) guard.open(guard.close());
  session.commit();
}

function tasksToRepeat(state: RunState, tasks: readonly EngineTask[]): Set<string> {
  const current = new Set(tasks.map(({ id }) => id));
  const again = new Set([...state.executions.keys()].filter((id) => !current.has(id)));
  for (const task of inGraphOrder(tasks)) {
    const holds =
      state.results[task.id]?.status === 'succeeded' &&
      task.role !== 'check' &&
      state.executions.get(task.id)?.fingerprint === fingerprintOf(task) &&
      !state.executions.get(task.id)?.compensation;
    const skipped = state.results[task.id]?.status === 'skipped';
    if (!(holds || skipped) || task.needs?.some((need) => again.has(need))) again.add(task.id);
  }
  return new Set([...again].filter((id) => state.results[id] || state.executions.has(id)));
}

/** Closes the stretch that the run died in, opens ours, and gives what the unfinished tasks had changed. */
function takeOver(
  session: Session,
  guard: TreeGuard,
  sources: readonly string[],
  diedAt: number,
): Stretch | undefined {
  const { open, running } = session.state;
  const now = guard.snapshot();
  const { tree } = guard;
  let halfMade: Stretch | undefined;
  if (open) {
    const changed = tree.folders.diff(tree.load(open.checkpoint).tree, now.tree);
    const changedAt = (path: string) =>
      lstatSync(onDisk(tree.root, path), { throwIfNoEntry: false })?.ctimeMs;
    const lastTouched = (path: string): number =>
      changedAt(path) ?? lastTouched(path.replace(/\/?[^/]*$/, ''));
    const late = changed.filter(
      ({ path }) => !sources.includes(path) && lastTouched(path) > diedAt + DYING_MS,
    );
    const named = late.filter(isFileChange).map(({ path }) => path);
    if (named.length > 0) session.log('warn', `Changed after the run died, and kept: ${named.join(', ')}`);
    guard.close(now, { at: open.checkpoint, paths: [...sources] });
    const spared = [...sources, ...late.map(({ path }) => path)];
    if (running.size > 0) {
      halfMade = { from: open.checkpoint, to: now.id, except: { at: open.checkpoint, paths: spared } };
    }
  }
  guard.open(now);
  return halfMade;
}

function rewind(
  session: Session,
  guard: TreeGuard,
  executions: Execution[],
  halfMade: Stretch | undefined,
  sources: readonly string[],
) {
  const { state, runId } = session;
  const stretches = executions
    .flatMap(({ from, to, overlapped }): Stretch[] =>
      from && to && !overlapped ? [{ from, to, except: { at: from, paths: [...sources] } }] : [],
    )
    .reverse();
  for (const { task } of executions.filter(({ overlapped }) => overlapped)) {
    if (state.outline.find(({ id }) => id === task)?.role) continue;
    session.log(
      'warn',
      `Task "${task}" ran beside another, so some of its earlier edits may remain as it runs again.`,
    );
  }
  const writes = new Scope(guard.isolated ? [{ base: '' }] : (state.header.guard?.writes ?? []));
  const ledger = readLedger(guard.tree, [...stretches, ...(halfMade ? [halfMade] : [])], writes);
  const { restored, rescue } = restoreFiles(guard.tree, ledger, { runId, current: guard.snapshot() });
  if (restored.length > 0 && !guard.isolated) {
    session.log(
      'warn',
      `Set back for the tasks that run again: ${restored.join(', ')}. To get these back: knack apply ${rescue}`,
    );
  }
}
