// Takes over a run that no process is driving.
import { join } from 'node:path';
import { messageOf, Refusal } from '#disk';
import { isLive, lastSignOfLife, parentIdOf, requireRun, type StoredRun } from '../journal/history';
import { resultOf, type RunResult } from '../journal/result';
import { enclosingRun, markUnfinished, refuseIfInterrupted, takeTurn } from '../journal/turn';
import { withSignal } from '../process/with-signal';
import { endRollback } from '../run/end';
import type { EngineOptions } from '../run/options';
import { RunTree } from '../run/run-tree';
import { Session } from '../run/session';
import { undo, type UndoRequest } from '../run/undo';
import { Tree } from '../snapshot/tree';
import { clearAfterCrash } from './after-crash';
import { openStorage } from './disk-storage';

/** Rolls back a run from its journal. One that is already rolled back is left as it is. */
export async function rollbackStored(
  run: StoredRun,
  options: EngineOptions & UndoRequest,
): Promise<RunResult> {
  if (run.state.end?.status === 'rolled-back') return resultOf(run.state, run.folder);
  const diedAt = lastSignOfLife(run.folder);
  return reopen(run, options, async (session) => {
    if (!session.state.end) await clearAfterCrash(session, diedAt);
    return endRollback(session, await undo(session, options));
  });
}

export function reopen<T>(
  stored: StoredRun,
  options: EngineOptions,
  work: (session: Session, signal: AbortSignal) => Promise<T>,
): Promise<T> {
  return withSignal(options, async (signal) => {
    const { stateDir, root } = stored;
    const { runId } = stored.state.header;
    refuseIfLive(stored);
    const parent = enclosingRun(stateDir, root, callerOf(options));
    const lock = await takeTurn({ stateDir, root, parent }, signal, options.onWait);
    let session: Session | undefined;
    try {
      // Another process may have taken it over while we waited.
      const { state } = refuseIfLive(requireRun(stateDir, runId));
      const { header } = state;
      const holdsTree = header.guard !== undefined || header.group;
      if (state.end && !parent && holdsTree) refuseIfInterrupted(stateDir, root);
      lock.name(runId);

      const tree = header.guard && new Tree(stateDir, root);
      const onLogLost = (error: unknown) => session?.logLost(error);
      const storage = openStorage({ stateDir, root, runId, tree, rollBackNested: rollbackStored, onLogLost });
      const inputs = { ...header.inputs, ...options.inputs };
      session = new Session({ runId, root, cwd: join(root, header.cwd), storage }, state, {
        ...options,
        inputs,
      });
      if (holdsTree) markUnfinished(stateDir, root, runId, true);
      if (tree && state.base && !header.guard?.isolated)
        session.runTree = new RunTree(session, tree, tree.load(state.base));
      return await work(session, signal).catch(leftUnfinished(runId));
    } finally {
      session?.close();
      lock.release();
    }
  });
}

/** A fault of the disk, such as its being full, leaves the run as a crash would. */
export function leftUnfinished(runId: string): (cause: unknown) => never {
  return (cause) => {
    if (parentIdOf(runId) || (cause as NodeJS.ErrnoException | undefined)?.syscall === undefined) throw cause;
    const ways = `Once that is mended, run "knack resume ${runId}" or "knack rollback ${runId}".`;
    throw new Refusal(`Run ${runId} could not be finished: ${messageOf(cause)}\n${ways}`, { cause });
  };
}

export function callerOf({ env }: EngineOptions): string | undefined {
  return env?.KNACK_RUN_ID ?? process.env.KNACK_RUN_ID;
}

function refuseIfLive(run: StoredRun): StoredRun {
  const { header, owner } = run.state;
  if (isLive(run))
    throw new Refusal(`Run ${header.runId} is still going, in process ${owner.pid}. Stop it first.`);
  return run;
}
