import { lstatSync } from 'node:fs';
import { onDisk, parentOf, unlessMissing } from '#disk';
import { childrenOf, isLive } from '../journal/history';
import type { Execution, RunState } from '../journal/state';
import { compensate, newestFirst } from '../run/compensate';
import { fingerprintOf } from '../run/execute';
import { inGraphOrder } from '../run/graph';
import type { RunTree } from '../run/run-tree';
import type { Session } from '../run/session';
import { inheritedBy } from '../run/undo';
import type { Change } from '../snapshot/folders';
import { isFileChange } from '../snapshot/restore';
import { type EditInterval, readRunChanges, splitByScope } from '../snapshot/run-changes';
import { Scope } from '../snapshot/scope';
import type { Snapshot } from '../snapshot/tree';
import type { EngineTask } from '../task';
import { DYING_MS } from './after-crash';
import type { Doubt } from './late-writes';
import { rollbackStored } from './take-over';

/** Undoes what must be done again: unfinished tasks, tasks whose definition changed, and what needs them. */
export async function setBack(
  session: Session,
  tasks: readonly EngineTask[],
  sources: readonly string[],
  diedAt: number,
): Promise<Doubt> {
  const { state, runTree, storage } = session;
  if (storage && !state.header.group) {
    const nested = childrenOf(storage.stateDir, session.runId).filter(
      (run) => !run.state.end && !isLive(run),
    );
    for (const child of nested.reverse()) await rollbackStored(child, inheritedBy(session));
  }
  const again = new Set(
    [...tasksToRepeat(state, tasks)].filter((id) => state.results[id] || state.executions.has(id)),
  );
  const goOn = tasks.filter((task) => goesOn(state, task, again)).map(({ id }) => id);
  const executions = newestFirst(session).filter(({ task }) => again.has(task) && !goOn.includes(task));
  if (runTree && !state.open && goOn.length > 0) adoptEdits(session, runTree, sources);

  const unfinished = state.commandsBegun ? [...state.running].map(({ task }) => task) : [];
  const late = runTree ? takeOver(session, runTree, sources, diedAt) : [];
  await compensate(session, executions, tasks);
  for (const { task, compensation } of executions) {
    if (compensation?.error)
      session.log('warn', `Task "${task}" runs again, not undone: ${compensation.error.message}`);
  }
  if (runTree) rewind(session, runTree, executions, sources);
  for (const task of again)
    session.record({ type: 'task-reset', task, goesOn: goOn.includes(task) || undefined });
  if (runTree) runTree.open(runTree.close());
  session.commit();
  return { tasks: unfinished, changes: late };
}

/** The tasks that have no result that still holds. */
export function tasksToRepeat(state: RunState, tasks: readonly EngineTask[]): Set<string> {
  const current = new Set(tasks.map(({ id }) => id));
  const again = new Set([...state.executions.keys()].filter((id) => !current.has(id)));
  for (const task of inGraphOrder(tasks)) {
    const holds =
      state.results[task.id]?.status === 'succeeded' &&
      task.role !== 'check' &&
      state.executions.get(task.id)?.fingerprint === fingerprintOf(task) &&
      !state.executions.get(task.id)?.compensation;
    const skipped =
      state.results[task.id]?.status === 'skipped' && state.skipped.get(task.id) === fingerprintOf(task);
    if (!(holds || skipped) || task.needs?.some((need) => again.has(need))) again.add(task.id);
  }
  return again;
}

/** A task that waited for a person goes on from their edits, unless it or what it builds on has changed. */
function goesOn(state: RunState, task: EngineTask, again: ReadonlySet<string>): boolean {
  const unchanged = state.suspended.get(task.id)?.fingerprint === fingerprintOf(task);
  return unchanged && !task.needs?.some((need) => again.has(need));
}

/** What a person changed within `writes` for a waiting run is judged, kept and undone with the run's own edits. */
function adoptEdits(session: Session, runTree: RunTree, sources: readonly string[]): void {
  const { intervals } = session.state;
  const left = runTree.tree.load(intervals.at(-1)?.to ?? runTree.base.id);
  const now = runTree.snapshot();
  const headOf = ({ repositories }: Snapshot) =>
    repositories.map(([, { branch, commit }]) => [branch, commit]).join();
  if (headOf(left) !== headOf(now))
    return session.log(
      'warn',
      'HEAD moved while the run waited, so a rollback leaves the edits made meanwhile.',
    );
  const changes = runTree.tree.folders.diff(left.tree, now.tree);
  const { outside } = splitByScope(changes, runTree.writes());
  session.record({
    type: 'stretch-adopted',
    snapshot: now.id,
    except: [...sources, ...outside.map(({ path }) => path)],
  });
}

/** Closes the interval that the run died in, and opens ours. What changed well after its death is not set back. */
function takeOver(session: Session, runTree: RunTree, sources: readonly string[], diedAt: number): Change[] {
  const { open } = session.state;
  const { tree } = runTree;
  const now = runTree.snapshot();
  const isKnown = open?.named !== undefined && open.named.capturesFrom === undefined;
  let late: Change[] = [];
  if (isKnown) runTree.close(now);
  else if (open) {
    // A deletion shows in the time of the folder above.
    const changedAt = (path: string): number =>
      unlessMissing(() => lstatSync(onDisk(tree.root, path)).ctimeMs) ?? changedAt(parentOf(path));
    late = tree.folders
      .diff(tree.load(open.checkpoint).tree, now.tree)
      .filter(({ path }) => !sources.includes(path) && changedAt(path) > diedAt + DYING_MS);
    const named = late.filter(isFileChange).map(({ path }) => path);
    if (named.length > 0) session.log('warn', `Changed after the run died, and kept: ${named.join(', ')}`);
    const except = { at: open.checkpoint, paths: [...sources] };
    runTree.close(now, { except, late: late.map(({ path }) => path) });
  }
  runTree.open(now);
  return late.filter(isFileChange);
}

function rewind(session: Session, runTree: RunTree, executions: Execution[], sources: readonly string[]) {
  const { state } = session;
  const intervals = executions.toReversed().flatMap(({ from, to, overlapped, named }): EditInterval[] => {
    if (named) return named;
    return from && to && !overlapped ? [{ from, to, except: { at: from, paths: [...sources] } }] : [];
  });
  for (const { task } of executions.filter(({ overlapped }) => overlapped)) {
    if (state.outline.find(({ id }) => id === task)?.role) continue;
    session.log(
      'warn',
      `Task "${task}" ran beside another, so some of its earlier edits may remain as it runs again.`,
    );
  }
  const writes = new Scope(runTree.isolated ? [{ base: '' }] : (state.header.guard?.writes ?? []));
  const runChanges = readRunChanges(runTree.tree, [...intervals, ...state.halfMade], writes);
  const { restored, rescue, conflicts } = runTree.takeBack(runChanges, runTree.snapshot());
  if (conflicts.length > 0) {
    session.log(
      'warn',
      `Changed since, so not set back for the tasks that run again: ${conflicts.join(', ')}`,
    );
  }
  const mayHoldSaves = state.halfMade.length > 0 || intervals.some(({ named }) => !named);
  if (restored.length > 0 && !runTree.isolated && mayHoldSaves) {
    session.log(
      'warn',
      `Set back for the tasks that run again: ${restored.join(', ')}. To get these back: knack apply ${rescue}`,
    );
  }
}
