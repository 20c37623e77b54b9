import { lstatSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, messageOf, replaceFile, runFolder, treeFolder, unlessMissing } from '#disk';
import { formatBytes } from '#terminal';
import { sizeOfEdits } from '../patch/format';
import type { Session } from '../run/session';
import { dropRescue, readRescue, rescuesOf } from '../snapshot/rescue';
import { Tree } from '../snapshot/tree';
import { compact } from './compact';
import { childIds, isFinished, parentIdOf, removeRun, runsOf } from './history';
import { freeRemovedTrees } from './removed-trees';
import { takeTurn } from './turn';

/** A finished run is removed once it is past any of these. The latest always stays. */
export interface Retention {
  runs: number;
  days: number;
  /** Of journals, logs and artifacts. */
  megabytes: number;
}

interface Collected {
  removedRuns: number;
  freedBytes: number;
  keptRuns: number;
  keptRescues: number;
  /** The working trees that have gone, and whose state was freed. */
  removedTrees: string[];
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
    const gone = freeRemovedTrees(place, options);
    const freedBytes = Math.max(0, before - sizeOf(place.stateDir));
    return {
      removedRuns: removedRuns + gone.removedRuns,
      keptRuns,
      freedBytes,
      keptRescues: rescuesOf(tree).length,
      removedTrees: gone.roots,
    };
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
    if (state.restores.length > 0 || state.outsideRescue)
      warnOfRescues(session, new Tree(storage.stateDir, root), retention);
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
    freeRemovedTrees({ stateDir: storage.stateDir, root });
    replaceFile(stamp, '', { durable: false });
  } catch (error) {
    session.log('warn', `Old runs could not be cleared: ${messageOf(error)}`);
  }
}

/** Nothing removes a rescue unasked, so the user must hear when they add up. */
function warnOfRescues(session: Session, tree: Tree, retention: Retention): void {
  const limit = (retention.megabytes * 2 ** 20) / 4;
  if (sizeOf(treeFolder(tree.stateDir, tree.origin)) <= limit) return;
  const ids = rescuesOf(tree);
  const rescued = ids.flatMap((id) => readRescue(tree, id).changes);
  const bytes = sizeOfEdits(tree.objects, rescued);
  if (bytes <= limit) return;
  session.log(
    'warn',
    `Rescues now take ${formatBytes(bytes)}. If you miss nothing that a rollback took out, remove them: knack gc --rescues`,
  );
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
      removeRun(stateDir, runId);
      removedRuns++;
    } else {
      keptRuns++;
      bytes += size;
    }
  }
  return { removedRuns, keptRuns };
}

function sizeOf(path: string): number {
  const stat = unlessMissing(() => lstatSync(path));
  if (!stat?.isDirectory()) return stat?.size ?? 0;
  return listFolder(path).reduce((total, name) => total + sizeOf(join(path, name)), 0);
}
