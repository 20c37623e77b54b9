import { existsSync, realpathSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  isFolder,
  listFolder,
  makePrivateFolder,
  readIfThere,
  Refusal,
  replaceFile,
  sha256,
  treePath,
} from '#disk';
import { type Lock, tryLock } from '../process/lock';
import type { Mirroring } from './mirror';

const VERSION = 1;
/** For all of a user's repositories together. Copies that are in use are never removed. */
const MOST_COPIES = 8;
const LONGEST_IDLE_MS = 14 * 86_400_000;

export interface Lease extends Lock {
  root: string;
  /** Taken once: a mirroring that is cut short must not look finished. */
  takeLastMirroring(): Mirroring['last'];
  saveMirroring(last: Mirroring['last']): void;
}

/** The first free worktree of a tree, or a new one. It keeps the origin's folder name, which tools may use. */
export function leaseWorktree(pool: string, origin: string): Lease {
  if (treePath(origin, pool) !== undefined)
    throw new Refusal(
      `worktrees would be kept in ${pool}, inside the tree. Set XDG_CACHE_HOME to another place`,
    );
  for (let number = 1; ; number++) {
    const slot = join(poolOf(pool, origin), String(number));
    const lock = tryLock(join(slot, 'lock'));
    if (!lock) continue;
    if (!holdsCopy(slot)) {
      replaceFile(join(slot, 'origin'), origin, { durable: false });
      prunePool(pool, MOST_COPIES - 1);
    }
    const record = join(slot, 'mirrored.json');
    return {
      ...lock,
      root: realpathSync.native(makePrivateFolder(join(slot, 'tree', basename(origin)))),
      takeLastMirroring() {
        const text = readIfThere(record);
        rmSync(record, { force: true });
        const { version, last } = JSON.parse(text ?? '{}') as { version?: number; last?: Mirroring['last'] };
        return version === VERSION ? last : undefined;
      },
      saveMirroring: (last) => replaceFile(record, JSON.stringify({ version: VERSION, last })),
    };
  }
}

/** Removes the worktrees of these trees that nobody is using, and counts them. They hold nothing that is not stored. */
export function clearWorktrees(pool: string, origins: readonly string[]): number {
  const own = origins.flatMap((origin) => slotsIn(poolOf(pool, origin))).filter(holdsCopy);
  return own.filter(removeCopy).length + prunePool(pool, MOST_COPIES);
}

/** Removes the copies of trees that have gone, those long idle, and the least recently used beyond a number. */
function prunePool(pool: string, most: number): number {
  const slots = listFolder(pool).flatMap((name) => slotsIn(join(pool, name)));
  // Taking and releasing a lock both write to its folder.
  const copies = slots.filter(holdsCopy).map((slot) => ({
    slot,
    usedAt: statSync(join(slot, 'lock'), { throwIfNoEntry: false })?.mtimeMs ?? 0,
  }));
  copies.sort((a, b) => b.usedAt - a.usedAt);

  let kept = 0;
  for (const { slot, usedAt } of copies) {
    const origin = readIfThere(join(slot, 'origin'));
    const isOrphan = origin !== undefined && !existsSync(origin);
    const isSpare = isOrphan || kept >= most || Date.now() - usedAt > LONGEST_IDLE_MS;
    if (!isSpare || !removeCopy(slot)) kept++;
  }
  return copies.length - kept;
}

/** Gives false if the copy is in use. */
function removeCopy(slot: string): boolean {
  const lock = tryLock(join(slot, 'lock'));
  if (!lock) return false;
  try {
    for (const name of ['mirrored.json', 'tree']) rmSync(join(slot, name), { recursive: true, force: true });
    return true;
  } finally {
    lock.release();
  }
}

function holdsCopy(slot: string): boolean {
  return listFolder(join(slot, 'tree')).length > 0;
}

function slotsIn(folder: string): string[] {
  const names = isFolder(folder) ? listFolder(folder) : [];
  return names.filter((name) => /^\d+$/.test(name)).map((name) => join(folder, name));
}

function poolOf(pool: string, origin: string): string {
  return join(pool, sha256(origin).slice(0, 16));
}
