import { readFileSync, realpathSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { listFolder, makePrivateFolder, replaceFile, sha256, unlessMissing } from '#disk';
import { type Lock, tryLock } from '../process/lock';
import type { Mirroring } from './mirror';

const VERSION = 1;

export interface Lease extends Lock {
  root: string;
  /** Taken once: a mirroring that is cut short must not look finished. */
  takeLastMirroring(): Mirroring['last'];
  saveMirroring(last: Mirroring['last']): void;
}

/** The first free worktree of a tree, or a new one. It keeps the origin's folder name, which tools may use. */
export function leaseWorktree(pool: string, origin: string): Lease {
  for (let number = 1; ; number++) {
    const slot = join(poolOf(pool, origin), String(number));
    const lock = tryLock(join(slot, 'lock'));
    if (!lock) continue;
    const record = join(slot, 'mirrored.json');
    return {
      ...lock,
      root: realpathSync.native(makePrivateFolder(join(slot, 'tree', basename(origin)))),
      takeLastMirroring() {
        const text = unlessMissing(() => readFileSync(record, 'utf8'));
        rmSync(record, { force: true });
        const { version, last } = JSON.parse(text ?? '{}') as { version?: number; last?: Mirroring['last'] };
        return version === VERSION ? last : undefined;
      },
      saveMirroring: (last) => replaceFile(record, JSON.stringify({ version: VERSION, last })),
    };
  }
}

/** Removes the worktrees that nobody is using, and counts them. They hold nothing that is not stored. */
export function clearWorktrees(pool: string, origin: string): number {
  const slots = listFolder(poolOf(pool, origin)).map((name) => join(poolOf(pool, origin), name));
  return slots.filter((slot) => {
    const lock = listFolder(join(slot, 'tree')).length > 0 ? tryLock(join(slot, 'lock')) : undefined;
    for (const name of lock ? ['mirrored.json', 'tree'] : [])
      rmSync(join(slot, name), { recursive: true, force: true });
    lock?.release();
    return lock;
  }).length;
}

function poolOf(pool: string, origin: string): string {
  return join(pool, sha256(origin).slice(0, 16));
}
