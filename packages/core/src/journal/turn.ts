import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, Refusal, replaceFile, runFolder, treeFolder, treeLockFolder } from '#disk';
import { holdersOf, type Lock, waitForLock } from '../process/lock';
import { childIds, isLive, parentIdOf, readRun, type StoredRun } from './history';

/** The run that this process works for, if it is alive and holds this tree. */
export function enclosingRun(stateDir: string, root: string, runId: string | undefined): string | undefined {
  const run = runId ? readRun(stateDir, runId) : undefined;
  const { guard, group } = run?.state.header ?? {};
  return run?.root === root && (guard || group) && isLive(run) ? runId : undefined;
}

/** Runs in one tree take turns. Nested runs take turns among themselves, within their parent's. */
export function takeTurn(
  { stateDir, root, parent }: { stateDir: string; root: string; parent?: string },
  signal: AbortSignal,
  onWait?: (runId: string) => void,
): Promise<Lock> {
  return waitForLock(
    parent ? join(runFolder(stateDir, parent), 'lock') : treeLockFolder(stateDir, root),
    signal,
    ({ runId = '' }) => onWait?.(runId),
  );
}

export function isTreeHeld(stateDir: string, root: string): boolean {
  return holdersOf(treeLockFolder(stateDir, root)).length > 0;
}

/** The run, at any depth, that may be changing this tree in place right now. */
export function runWorkingIn(stateDir: string, root: string): string | undefined {
  const search = (folder: string): string | undefined => {
    const runId = holdersOf(join(folder, 'lock'))[0]?.runId;
    const run = runId ? readRun(stateDir, runId) : undefined;
    if (!run) return undefined;
    return run.state.header.guard?.isolated === false ? runId : search(run.folder);
  };
  return search(treeFolder(stateDir, root));
}

/** A marker per unfinished run spares each new run from reading every journal. */
export function markUnfinished(stateDir: string, root: string, runId: string, unfinished: boolean): void {
  if (parentIdOf(runId)) return;
  const marker = join(treeFolder(stateDir, root), 'unfinished', runId);
  if (unfinished) replaceFile(marker, '');
  else rmSync(marker, { force: true });
}

export function findInterrupted(stateDir: string, root: string): StoredRun | undefined {
  return listFolder(join(treeFolder(stateDir, root), 'unfinished'))
    .flatMap((id) => readRun(stateDir, id) ?? [])
    .find((run) => !run.state.end && !isLive(run) && hasBegun(run));
}

export function refuseIfInterrupted(stateDir: string, root: string): void {
  const run = findInterrupted(stateDir, root);
  if (!run) return;
  const { runId, name } = run.state.header;
  throw new Refusal(
    [
      `Run ${runId} (${name}) was interrupted, and its edits may be half made. Choose first:`,
      `  knack resume ${runId}      go on from where it stopped`,
      `  knack rollback ${runId}    undo it`,
      `  knack abandon ${runId}     keep the tree as it is now`,
    ].join('\n'),
  );
}

function hasBegun({ stateDir, state }: StoredRun): boolean {
  if (state.header.group) return childIds(stateDir, state.header.runId).length > 0;
  return state.executions.size + state.finished.length > 0;
}
