import { emptyResult } from '../journal/result';
import { fingerprintOf } from '../run/execute';
import type { Session } from '../run/session';
import type { Change } from '../snapshot/folders';
import { splitByScope } from '../snapshot/run-changes';
import type { EngineTask } from '../task';

/** What changed after a run died while commands of these tasks may still have been running. */
export interface Doubt {
  tasks: string[];
  changes: Change[];
}

/**
 * A command can outlive its run, and its late writes look like the user's typing, so both are kept. If its task
 * then changes such a file again, the edit may have been made twice: the file is set back, and the task repeated.
 */
export function mindingLateWrites(session: Session, task: EngineTask, doubt: Doubt): EngineTask {
  const execute: EngineTask['execute'] = async (context) => {
    const { runTree, state } = session;
    if (!runTree || !doubt.tasks.includes(task.id) || doubt.changes.length === 0)
      return task.execute(context);
    const start = runTree.snapshot();
    const outcome = await task.execute(context);
    const execution = state.executions.get(task.id);
    if (outcome?.error !== undefined || !execution) return outcome;

    const current = runTree.snapshot();
    const { inside } = splitByScope(runTree.tree.folders.diff(start.tree, current.tree), runTree.writes());
    const late = new Map(doubt.changes.map((change) => [change.path, change]));
    const twice = inside.flatMap(({ path }) => (late.has(path) ? path : [])).join(', ');
    if (!twice) return outcome;
    const found = `${twice} changed after the run died, and again as "${task.id}" was repeated`;
    if (task.irreversible || execution.overlapped) {
      session.log('warn', `${found}. See that no edit was made twice.`);
      return outcome;
    }
    const rollback = session.options.revive?.(execution) ?? task.rollback?.bind(task);
    await rollback?.(context, { ...emptyResult(task.id, 'succeeded'), ...outcome, error: undefined });
    const back = inside.map((change) => ({ ...change, before: (late.get(change.path) ?? change).before }));
    const { rescue } = runTree.takeBack({ inside: back, shared: new Set() }, current);
    session.log(
      'warn',
      `${found}, so it was set back and the task ran afresh. It is kept: knack diff ${rescue}`,
    );
    return task.execute(context);
  };
  const own = { execute: { value: execute }, fingerprint: { value: fingerprintOf(task) } };
  return Object.create(task, own) as EngineTask;
}
