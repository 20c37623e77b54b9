import { lstatSync } from 'node:fs';
import { childOf, onDisk, readNames } from '#disk';
import type { Snapshot } from './tree';

/** How many entries of one ignored folder are looked at, nearest first. An install shows at the top. */
const BUDGET = 2000;
/** Tools check these against their inputs, so they cannot go stale. */
const CACHES = /(^|\/)(\.nx|\.knack|\.cache|\.vite|\.vite-temp|__pycache__|\.(pytest|mypy|ruff)_cache)(\/|$)/;

interface Period {
  from: number;
  to: number;
  /** Paths whose changes have been dealt with, and the folders above them. */
  except: ReadonlySet<string>;
}

/** The ignored paths that changed during a run, which a rollback leaves as they are. */
export function findStale(root: string, base: Snapshot, current: Snapshot, during: Period) {
  const before = new Set(base.ignored);
  const after = new Set(current.ignored);
  const wasTouched = (path: string) => !before.has(path) || changedWithin(root, path, during);
  return {
    stale: [...after].filter((path) => !CACHES.test(path) && wasTouched(path)),
    vanished: [...before].filter((path) => !CACHES.test(path) && !after.has(path) && !exists(root, path)),
  };
}

/** The ignored paths that checks may have made, or may need. */
export function productsOf({ ignored }: Snapshot): string[] {
  return ignored.filter((path) => !CACHES.test(path));
}

function exists(root: string, path: string): boolean {
  try {
    return lstatSync(onDisk(root, path), { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

function changedWithin(root: string, top: string, { from, to, except }: Period): boolean {
  const queue = [top];
  for (const path of queue) {
    try {
      const stat = lstatSync(onDisk(root, path));
      const names = stat.isDirectory() ? readNames(onDisk(root, path)) : [];
      const children = names.map((name) => childOf(path, name)).filter((child) => !CACHES.test(child));
      // A folder also changes when a cache appears in it.
      const isChanged = stat.ctimeMs >= from && stat.ctimeMs <= to && !except.has(path);
      if (isChanged && children.length === names.length) return true;
      queue.push(...children.slice(0, Math.max(0, BUDGET - queue.length)));
    } catch {
      // This only feeds a hint, and what cannot be read gives none.
    }
  }
  return false;
}

/** When anything in those paths was last written, added or removed. It reads every entry, but opens no file. */
export function lastChangeToProducts(root: string, snapshot: Snapshot): number {
  let last = 0;
  const queue = productsOf(snapshot);
  for (let path = queue.pop(); path !== undefined; path = queue.pop()) {
    try {
      const stat = lstatSync(onDisk(root, path));
      last = Math.max(last, Math.floor(stat.ctimeMs));
      const names = stat.isDirectory() ? readNames(onDisk(root, path)) : [];
      for (const name of names) if (!CACHES.test(name)) queue.push(childOf(path, name));
    } catch {
      // It is changing as we look, or we may not look.
      return Infinity;
    }
  }
  return last;
}
