import { lstatSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, messageOf, Refusal, replaceFile, runFolder, treeFolder, unlessMissing } from '#disk';
import type { Session } from '../run/session';
import { dropRescue, readRescue, rescuesOf } from '../snapshot/rescue';
import { Tree } from '../snapshot/tree';
import { childIds, parentIdOf, readRun, runsOf, type StoredRun } from './history';
import { takeTurn } from './turn';

/** A finished run is removed once it is past any of these. The latest always stays. */
export interface Retention {
  runs: number;
  days: number;
  /** Of journals, logs and artifacts. */
  megabytes: number;
}

export interface Collected {
  removedRuns: number;
  freedBytes: number;
  keptRuns: number;
  keptRescues: number;
}

const DEFAULTS: Retention = { runs: 100, days: 30, megabytes: 1024 };
const DAY_MS = 86_400_000;
const LARGE_RUN = 16 * 2 ** 20;

export async function collectGarbage(
  place: { stateDir: string; root: string },
  options: { retention?: Partial<Retention>; rescues?: boolean; onWait(runId: string): void },
): Promise<Collected> {
  const lock = await takeTurn(place, new AbortController().signal, options.onWait);
  try {
    const before = sizeOf(place.stateDir);
    const tree = new Tree(place.stateDir, place.root);
    if (options.rescues) for (const id of rescuesOf(tree)) dropRescue(tree, id);
    const { removedRuns, keptRuns } = removeRuns(tree, { ...DEFAULTS, ...options.retention });
    compact(tree, 0);
    const freedBytes = Math.max(0, before - sizeOf(place.stateDir));
    return { removedRuns, keptRuns, freedBytes, keptRescues: rescuesOf(tree).length };
  } finally {
    lock.release();
  }
}

/** Applies the retention at the end of a run, when it is likely to have something to do. */
export function retainAfter(session: Session): void {
  const { storage, root, runId, state } = session;
  if (!storage || parentIdOf(runId)) return;
  const retention = { ...DEFAULTS, ...session.options.retention };
  try {
    const stamp = join(treeFolder(storage.stateDir, root), 'collected');
    const collectedAt = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const ids = childIds(storage.stateDir);
    const large = () => sizeOf(storage.folder) > Math.min(LARGE_RUN, retention.megabytes * 2 ** 20);
    const crowded = ids.length > retention.runs * 1.1;
    if (ids.length === 1 || !(crowded || Date.now() - collectedAt > DAY_MS / 24 || large())) return;
    const tree = new Tree(storage.stateDir, root);
    removeRuns(tree, retention);
    // Only a run that holds the tree's lock can be sure that nobody is writing a snapshot.
    if (state.header.guard || state.header.group) compact(tree, 0.25);
    replaceFile(stamp, '', { durable: false });
  } catch (error) {
    session.log('warn', `Old runs could not be cleared: ${messageOf(error)}`);
  }
}

function removeRuns({ stateDir, origin }: Tree, retention: Retention) {
  const all = listFolder(join(stateDir, 'runs'));
  let keptRuns = 0;
  let removedRuns = 0;
  let bytes = 0;
  // A journal that we cannot read may be of an unfinished run, so it stays.
  for (const run of runsOf(stateDir, origin, () => keptRuns++)) {
    const { runId } = run.state.header;
    const family = all.filter((id) => id === runId || id.startsWith(`${runId}.`));
    const size = family.reduce((total, id) => total + sizeOf(runFolder(stateDir, id)), 0);
    const expired =
      keptRuns >= retention.runs ||
      bytes + size > retention.megabytes * 2 ** 20 ||
      Date.now() - run.state.updatedAt > retention.days * DAY_MS;
    if (keptRuns > 0 && expired && isFinished(run)) {
      for (const id of family.toReversed()) rmSync(runFolder(stateDir, id), { recursive: true, force: true });
      removedRuns++;
    } else {
      keptRuns++;
      bytes += size;
    }
  }
  return { removedRuns, keptRuns };
}

function isFinished({ state }: StoredRun): boolean {
  return state.end !== undefined && state.end.status !== 'waiting';
}

function compact(tree: Tree, waste: number): void {
  const live = new Set<string>();
  const visited = new Set<string>();
  for (const id of listFolder(join(tree.stateDir, 'runs'))) {
    let run;
    try {
      run = readRun(tree.stateDir, id);
    } catch (cause) {
      throw new Refusal(`${messageOf(cause)} Snapshots stay while it may need them.`, { cause });
    }
    for (const snapshotId of run?.root === tree.origin ? run.state.snapshots : []) {
      const snapshot = tree.load(snapshotId);
      tree.folders.mark(snapshot.tree, live, visited);
      const git = snapshot.repositories.flatMap(([, { index, blobs }]) => [
        ...(index ? [index] : []),
        ...blobs,
      ]);
      for (const hash of [snapshotId, ...git]) live.add(hash);
    }
  }
  for (const id of rescuesOf(tree)) {
    for (const { before, after } of readRescue(tree, id).changes) {
      for (const entry of [before, after]) if (entry && entry.type !== 'folder') live.add(entry.hash);
    }
  }
  tree.objects.compact(live, waste);
}

function sizeOf(path: string): number {
  const stat = unlessMissing(() => lstatSync(path));
  if (!stat?.isDirectory()) return stat?.size ?? 0;
  return listFolder(path).reduce((total, name) => total + sizeOf(join(path, name)), 0);
}
