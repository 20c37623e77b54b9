import type { RunEnd, RunStatus } from '../journal/events';
import type { StoredRun } from '../journal/history';
import { resultOf, type RunResult, totals } from '../journal/result';
import { later } from '../later';
import type { EngineTask, Failure } from '../task';
import { compensate, isOwed, newestFirst, remainingEffects } from './compensate';
import type { EngineOptions } from './options';
import type { Session } from './session';

export interface UndoRequest {
  tasks?: readonly EngineTask[];
  error?: Failure;
  /** Restore files that someone else has changed since, too. */
  force?: boolean;
  /** Leave the files to the run around this one, whose snapshots cover them. */
  effectsOnly?: boolean;
}

/**
 * Ends the run's processes, compensates in reverse order and restores the tree. Each step is journaled and
 * safe to repeat. Returns what could not be taken back.
 */
export async function undo(session: Session, request: UndoRequest): Promise<string[]> {
  const { tasks = [], error, force, effectsOnly } = request;
  const { state, runTree, disk } = session;
  const wasUnfinished = !state.end;
  if (wasUnfinished) await session.commands?.endAll();
  session.record({ type: 'rollback-started', owner: session.owner, error });
  // Unless the journal says so first, a resume would take compensated tasks for done.
  session.commit();

  const remains: string[] = [];
  const undoNested = async (child: StoredRun, how: UndoRequest) => {
    const result = await rollbackStored(child, { ...inheritedBy(session), ...how });
    remains.push(...result.remains.map((remain) => `${result.name}: ${remain}`));
  };
  const nested = disk ? later().childrenOf(disk.stateDir, session.runId).reverse() : [];
  const whole = nested.filter((run) => state.header.group || !run.state.end);
  for (const child of whole) await undoNested(child, { force, effectsOnly });

  const finished = nested.filter((run) => !whole.includes(run) && hasEffects(run));
  const owed = newestFirst(session).filter(isOwed);
  if (owed.length + finished.length > 0 && runTree && !state.open) runTree.open();
  // A run that a task started is undone after the later tasks, and before that task itself.
  for (const child of finished) {
    const earlier = owed.findIndex(({ startedAt }) => startedAt < child.state.startedAt);
    await compensate(session, owed.splice(0, earlier < 0 ? owed.length : earlier), tasks);
    await undoNested(child, { effectsOnly: true });
  }
  await compensate(session, owed, tasks);
  if (effectsOnly) runTree?.close();
  else if (runTree) remains.push(...(await runTree.restore({ force })));
  return [...remains, ...remainingEffects(session)];
}

function hasEffects({ stateDir, state }: StoredRun): boolean {
  return (
    state.finished.some((execution) => isOwed(execution) || execution.undo?.irreversible) ||
    later().childrenOf(stateDir, state.header.runId).some(hasEffects)
  );
}

/** The options of a run nested in this one. */
export function inheritedBy({ options, runId }: Session): EngineOptions {
  const { onEvent, revive, afterRestore, env } = options;
  return { onEvent, revive, afterRestore, env: { ...env, KNACK_RUN_ID: runId } };
}

/** Ends a rollback with the status that the facts give. */
export function endRollback(session: Session, effects: string[], error = session.state.error): RunResult {
  const remains = [
    ...effects,
    ...session.state.restores.flatMap(({ conflicts, obstacles, restored }) => [
      ...conflicts.map((path) => describeConflict(path, restored.includes(path))),
      ...obstacles.map(({ path, reason }) => `${path} could not be restored: ${reason}`),
    ]),
  ];
  return endRun(session, remains.length > 0 ? 'partially-rolled-back' : 'rolled-back', {
    error,
    remains: [...new Set(remains)],
  });
}

function describeConflict(path: string, restored: boolean): string {
  if (restored) return `${path} is back as you last edited it, and so may hold the run's earlier edits`;
  if (!/(^|\/)\.git$/.test(path)) return `${path} has changed since the run changed it, so it was left alone`;
  const of = path === '.git' ? '' : ` of ${path.slice(0, -'/.git'.length)}`;
  return `HEAD or the index${of} has moved since the run moved it, so both were left alone`;
}

export function endRun(
  session: Session,
  status: RunStatus,
  rest: Pick<RunEnd, 'error' | 'remains'> = {},
): RunResult {
  const { state, disk, root } = session;
  const tree = session.storedTree;
  const work = tree && later().workOf(tree, state);
  const rescues = status !== 'waiting' && !state.outsideRescue && !state.header.guard?.applies;
  const wallMs = state.activeMs + performance.now() - session.openedAt;
  session.record({
    type: 'run-ended',
    status,
    ...rest,
    metrics: totals(wallMs, Object.values(state.results)),
    changes: work && later().listFiles(work.inside),
    outside: work?.outside.map(({ path }) => path),
    outsideRescue: work && rescues ? session.runTree?.rescueOutside(work.outside) : undefined,
  });
  session.commit();
  if (disk) later().markUnfinished(disk.stateDir, root, session.runId, false);
  return resultOf(state, disk?.folder);
}

/** Rolls back a run from its journal. One that is already rolled back is left as it is. */
export async function rollbackStored(
  run: StoredRun,
  options: EngineOptions & UndoRequest,
): Promise<RunResult> {
  if (run.state.end?.status === 'rolled-back') return resultOf(run.state, run.folder);
  return later().reopen(run, options, async (session) => endRollback(session, await undo(session, options)));
}
