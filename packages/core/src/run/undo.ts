import type { StoredRun } from '../journal/history';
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
  const { state, runTree, storage } = session;
  const wasUnfinished = !state.end;
  if (wasUnfinished) await session.commands?.endAll();
  runTree?.claim();
  session.record({ type: 'rollback-started', owner: session.owner, error });
  // Unless the journal says so first, a resume would take compensated tasks for done.
  session.commit();

  const remains: string[] = [];
  const undoNested = async (child: StoredRun, how: UndoRequest) => {
    const result = await storage?.rollBackNested(child, { ...inheritedBy(session), ...how });
    if (!result) throw new Error('A run in memory has no nested runs.');
    remains.push(...result.remains.map((remain) => `${result.name}: ${remain}`));
  };
  const nested = storage?.listNested(session.runId).reverse() ?? [];
  const whole = nested.filter((run) => state.header.group || !run.state.end);
  for (const child of whole) await undoNested(child, { force, effectsOnly });

  const finished = nested.filter((run) => !whole.includes(run) && hasEffects(session, run));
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

function hasEffects(session: Session, { state }: StoredRun): boolean {
  const nested = session.storage?.listNested(state.header.runId) ?? [];
  return (
    state.finished.some((execution) => isOwed(execution) || execution.undo?.irreversible) ||
    nested.some((child) => hasEffects(session, child))
  );
}

/** The options of a run nested in this one. */
export function inheritedBy({ options, runId }: Session): EngineOptions {
  const { onEvent, revive, afterRestore, afterCrash, env } = options;
  return { onEvent, revive, afterRestore, afterCrash, env: { ...env, KNACK_RUN_ID: runId } };
}
