import { chmodSync, constants, lstatSync, readlinkSync, type Stats } from 'node:fs';
import { childOf, hasCode, onDisk, readNames, unlessMissing } from '#disk';
import type { Coverage, FolderRules } from './coverage';
import type { EntryType } from './folders';
import { IgnoreRules } from './ignore-rules';
import type { Objects } from './objects';
import { isSettled, type KnownFolder, type Row } from './scan-cache';
import type { Spared } from './spared';

interface ScanRequest {
  root: string;
  objects: Objects;
  coverage: Coverage;
  known: ReadonlyMap<string, KnownFolder>;
  /** Paths that are no part of the tree: its own `.git`, and our state. */
  hidden: readonly string[];
  maxBytes: number;
  /** Lend ourselves read permission where a task has taken it away. */
  force: boolean;
  /** Folders to take from the scan that gave `known`, unread. */
  spared?: Spared;
}

interface ScanResult {
  tree: string;
  folders: Map<string, KnownFolder>;
  /** The outermost ignored paths. */
  ignored: string[];
  /** For each of them, what stays the same when it is renamed. */
  identities: string[];
  /** Whether `folders` says anything that `known` did not. */
  fresh: boolean;
}

/** Walks a tree and stores every file that is new or changed. */
export function scan(request: ScanRequest): ScanResult {
  const { root, objects, coverage, known, hidden, maxBytes, force, spared } = request;
  const startedAt = Date.now();
  const result: ScanResult = {
    tree: '',
    folders: new Map(spared && known),
    ignored: [],
    identities: [],
    fresh: false,
  };
  let bytes = 0;

  function scanFolder(folder: string, outer: FolderRules): string {
    const names = readNames(onDisk(root, folder));
    const place = coverage.enter(folder, names, outer);
    const last = known.get(folder);
    const lastRows = last?.rows ?? [];
    const vetted = !place.ignored && last?.rules === place.rules.key;
    const rows: Row[] = [];
    let rules = place.rules.key;
    let cursor = 0;

    for (const name of names) {
      const path = childOf(folder, name);
      while ((lastRows[cursor]?.[0] ?? name) < name) cursor++;
      const namesake = lastRows[cursor]?.[0] === name ? lastRows[cursor] : undefined;
      if (vetted && namesake?.[1] === 'folder' && spared?.has(path)) {
        rows.push(namesake);
        for (const below of spared.ignoredIn(path)) noteIgnored(...below);
        continue;
      }
      const stat = lstatSync(onDisk(root, path), { throwIfNoEntry: false });
      const type = stat && typeOf(stat);
      if (!type || hidden.includes(path)) continue;
      const lastRow = namesake?.[1] === type ? namesake : undefined;

      const isFolder = type === 'folder';
      const ignored =
        !(vetted && lastRow) && (place.ignored || (name !== '.git' && place.rules.ignores(path, isFolder)));
      if (ignored) {
        if (!coverage.overrules(path, isFolder, place)) {
          noteIgnored(path, identityOf(stat));
          continue;
        }
        rules = '';
      }
      const row = readRow(path, name, type, stat, lastRow, ignored ? { ...place, ignored } : place);
      if (row) rows.push(row);
    }

    const same = last && rows.length === lastRows.length && rows.every((row, at) => row === lastRows[at]);
    if (!same || last.rules !== rules) result.fresh = true;
    const hash = same ? last.hash : objects.putJson(rows.map((row) => row.slice(0, 4)));
    result.folders.set(folder, { rules, hash, rows });
    return hash;
  }

  function noteIgnored(path: string, identity: string): void {
    result.ignored.push(path);
    result.identities.push(identity);
  }

  function readRow(
    path: string,
    name: string,
    type: EntryType,
    stat: Stats,
    last: Row | undefined,
    place: FolderRules,
  ) {
    const mode = type === 'link' ? 0 : stat.mode & 0o7777;
    if (type === 'folder') {
      const hash = readable(path, mode, 0o500, () => scanFolder(path, place));
      if (hash === undefined) return undefined;
      return last?.[2] === mode && last[3] === hash
        ? last
        : ([name, type, mode, hash, 0, 0, 0] satisfies Row);
    }
    bytes += stat.size;
    if (bytes > maxBytes) throw tooLarge(path, maxBytes);
    // No program can set ctime, so it tells of every write, even one that puts size and mtime back.
    if (last?.[4] === stat.ctimeMs && last[5] === stat.size && last[6] === stat.ino && last[2] === mode)
      return last;
    const file = onDisk(root, path);
    const hash = readable(path, mode, 0o400, () =>
      type === 'link' ? objects.put(readlinkSync(file, 'buffer')) : objects.putFile(file, stat.size),
    );
    if (hash === undefined) return undefined;
    const changedAt = isSettled(stat.ctimeMs, startedAt) ? stat.ctimeMs : 0;
    return [name, type, mode, hash, changedAt, stat.size, stat.ino] satisfies Row;
  }

  function readable<T>(path: string, mode: number, needed: number, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      const file = onDisk(root, path);
      if (hasCode(error, 'ENOENT') && !unlessMissing(() => lstatSync(file))) return undefined;
      if (!force || !hasCode(error, 'EACCES') || (mode & needed) === needed) throw error;
      chmodSync(file, mode | needed);
      try {
        return read();
      } finally {
        chmodSync(file, mode);
      }
    }
  }

  result.tree = scanFolder('', { rules: IgnoreRules.none, ignored: false });
  return result;
}

/** An inode's number is used again at once, so it needs its birth. Empty where the file system keeps none. */
export function identityOf({ ino, birthtimeMs }: Stats): string {
  return birthtimeMs > 0 ? `${ino}:${birthtimeMs}` : '';
}

/** Sockets, pipes and devices have no content to keep. */
export function typeOf(stat: Stats): EntryType | undefined {
  if (stat.isFile()) return 'file';
  if (stat.isDirectory()) return 'folder';
  return stat.isSymbolicLink() ? 'link' : undefined;
}

export function isLinkMode(mode: number): boolean {
  return (mode & constants.S_IFMT) === constants.S_IFLNK;
}

function tooLarge(path: string, maxBytes: number): Error {
  return new Error(
    `the files that are not ignored pass the limit of ${Math.round(maxBytes / 2 ** 20)} MB at ${path}. ` +
      'Ignore large files, or raise "snapshots.maxMegabytes" in .knack/config.json.',
  );
}
