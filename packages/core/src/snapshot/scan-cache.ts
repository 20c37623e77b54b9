import { join } from 'node:path';
import { readFileText, replaceFile, sha256 } from '#disk';
import type { EntryType } from './folders';
import type { Objects } from './objects';
import type { KnownRepository } from './repository';

const VERSION = 1;

/** A listing's row, then what `lstat` said when it was hashed. `changedAt` is 0 where that proves nothing. */
export type Row = [
  name: string,
  type: EntryType,
  mode: number,
  hash: string,
  changedAt: number,
  size: number,
  inode: number,
];

export interface KnownFolder {
  /** The key of the ignore rules that let every row in, or '' where some got in despite them. */
  rules: string;
  hash: string;
  rows: Row[];
}

/** What the last scan of a tree saw, so that the next reads only the files that changed. */
export interface ScanCache {
  folders: Map<string, KnownFolder>;
  repositories: Map<string, KnownRepository>;
}

interface Stored {
  version: number;
  packs: string[];
  folders: [string, KnownFolder][];
  repositories: [string, KnownRepository][];
}

/** The cache is only a saving: one that is missing, damaged or older than a compaction is an empty one. */
export function loadScanCache(objects: Objects, key: string): ScanCache {
  try {
    const stored = JSON.parse(readFileText(cacheFile(objects, key))) as Stored;
    if (stored.version === VERSION && objects.hasPacks(stored.packs)) {
      return { folders: new Map(stored.folders), repositories: new Map(stored.repositories) };
    }
  } catch {
    // See above.
  }
  return { folders: new Map(), repositories: new Map() };
}

export function saveScanCache(objects: Objects, key: string, { folders, repositories }: ScanCache): void {
  const stored: Stored = {
    version: VERSION,
    packs: [...objects.reliedOn],
    folders: [...folders],
    repositories: [...repositories],
  };
  replaceFile(cacheFile(objects, key), JSON.stringify(stored), { durable: false });
}

/** A file written within one tick of the file system's clock can change again and keep its ctime. */
export function isSettled(changedAt: number, now: number): boolean {
  return now - changedAt > (changedAt % 1000 === 0 ? 2000 : 20);
}

function cacheFile(objects: Objects, key: string): string {
  return join(objects.folder, `${sha256(key).slice(0, 16)}.scan`);
}
