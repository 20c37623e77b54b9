// The files on disk. Whatever cannot be read is taken to be missing, as `tsc` takes it.
import { readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { readSaved } from '#disk';

/** The coarsest file systems keep times to two seconds. */
const TIME_GRAIN_MS = 2000;

export interface Entries {
  files: string[];
  directories: string[];
}

const settledTexts = new Map<string, { stamp: string; text: string }>();

/** A file's times vouch for its text only if they were old when it was read: a second edit in the same tick keeps them. */
export function readText(path: string): string | undefined {
  const stats = readStats(path);
  if (!stats?.isFile()) return undefined;
  const stamp = [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join();
  const settled = settledTexts.get(path);
  if (settled?.stamp === stamp) return settled.text;

  const isSettled = Date.now() - stats.ctimeMs > TIME_GRAIN_MS;
  const text = attempt(() => readSaved(path));
  if (isSettled && text !== undefined) settledTexts.set(path, { stamp, text });
  return text;
}

export function readStats(path: string): Stats | undefined {
  return attempt(() => statSync(path, { throwIfNoEntry: false }));
}

export function readRealPath(path: string): string | undefined {
  return readStats(path) && attempt(() => realpathSync.native(path));
}

export function readEntries(folder: string): Entries {
  const entries: Entries = { files: [], directories: [] };
  for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
    const target = entry.isSymbolicLink() ? readStats(join(folder, entry.name)) : entry;
    if (target?.isFile()) entries.files.push(entry.name);
    if (target?.isDirectory()) entries.directories.push(entry.name);
  }
  return entries;
}

function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
