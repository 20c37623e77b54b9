import {
  closeSync,
  createReadStream,
  createWriteStream,
  fstatSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGzip } from 'node:zlib';
import { parseJsonLines, sha256, unlessMissing } from '#disk';
import { DAY_MS, dayOf } from '../../instincts/confidence';
import type { Database } from '../../instincts/database';
import { makeFolder } from '../../record/files';
import { logFiles, type Stored } from '../../record/log';
import { VERSION } from '../../record/observation';
import type { LearningPaths } from '../../record/paths';
import type { Pass } from './state';

const CHUNK = 256 * 1024;
/** Longer than a writer takes from opening a file to its one write. */
const SETTLE_MS = 250;

/** An observation, and the place just after it. */
export interface Item {
  seen: Stored;
  segment: string;
  end: number;
}

/** What a pass has not finished, oldest file first. It reads as it goes, so it also gives what arrives meanwhile. */
export function* backlogOf(paths: LearningPaths, db: Database, pass: Pass): Generator<Item> {
  for (const file of logFiles(paths)) {
    const fd = unlessMissing(() => openSync(file, 'r'));
    if (fd === undefined) continue;
    try {
      const segment = segmentOf(fd, file);
      for (const { line, end } of linesOf(fd, cursorOf(db, pass, segment)))
        for (const seen of parseJsonLines<Stored>(line, VERSION, file)) yield { seen, segment, end };
    } finally {
      closeSync(fd);
    }
  }
}

/** The first items, for as long as `fits` takes them. There is always one, if any waits. */
export function take(items: Iterable<Item>, fits: (item: Item, taken: number) => boolean): Item[] {
  const batch: Item[] = [];
  for (const item of items) {
    if (!fits(item, batch.length) && batch.length > 0) break;
    batch.push(item);
  }
  return batch;
}

export function countWaiting(paths: LearningPaths, db: Database, pass: Pass, most = Infinity): number {
  const items = backlogOf(paths, db, pass);
  let count = 0;
  while (count < most && !items.next().done) count++;
  items.return(undefined);
  return count;
}

/** Call it in the transaction that saves what came of these. */
export function moveCursor(db: Database, pass: Pass, batch: readonly Item[]): void {
  for (const [segment, end] of new Map(batch.map((item) => [item.segment, item.end])))
    db.run('REPLACE INTO cursors VALUES (?, ?, ?)', pass, segment, end);
}

/** Compresses the files from before yesterday that all these passes have finished. Any step may be cut off and repeated. */
export async function archive(paths: LearningPaths, db: Database, passes: readonly Pass[]): Promise<void> {
  const finished = (file: string) => {
    const fd = unlessMissing(() => openSync(file, 'r'));
    if (fd === undefined) return undefined;
    try {
      const segment = segmentOf(fd, file);
      const waits = (pass: Pass) => {
        for (const { line } of linesOf(fd, cursorOf(db, pass, segment)))
          if (parseJsonLines(line, VERSION, file).length > 0) return true;
        return false;
      };
      return passes.some(waits) ? undefined : { segment, size: fstatSync(fd).size };
    } finally {
      closeSync(fd);
    }
  };
  // A file first gets a name that no writer uses. One that had it open by then still adds to it, and is read.
  const sealed = logFiles(paths).flatMap((file) => {
    const done = basename(file) < dayOf(Date.now() - DAY_MS) ? finished(file) : undefined;
    if (!done) return [];
    const name = join(dirname(file), `${done.segment}.jsonl`);
    renameSync(file, name);
    return name;
  });
  if (sealed.length > 0) await sleep(SETTLE_MS);
  for (const file of sealed) {
    const done = finished(file);
    if (!done) continue;
    const target = join(paths.folder, 'archive', `${basename(file)}.gz`);
    makeFolder(paths, dirname(target));
    const output = createWriteStream(`${target}.tmp`, { mode: 0o600, flush: true });
    await pipeline(createReadStream(file), createGzip(), output);
    if (statSync(file).size !== done.size) continue;
    renameSync(`${target}.tmp`, target);
    rmSync(file);
    db.run('DELETE FROM cursors WHERE segment = ?', done.segment);
  }
}

/** A file is known by its day and its first event, which neither a new name nor a copy of the repository changes. */
function segmentOf(fd: number, file: string): string {
  const start = Buffer.alloc(256);
  const [first = ''] = start.toString('latin1', 0, readSync(fd, start, 0, start.length, 0)).split('\n');
  return `${basename(file).slice(0, 10)}.${sha256(first).slice(0, 12)}`;
}

function cursorOf(db: Database, pass: Pass, segment: string): number {
  const sql = 'SELECT position FROM cursors WHERE pass = ? AND segment = ?';
  return db.all<{ position: number }>(sql, pass, segment)[0]?.position ?? 0;
}

/** Whole lines only: the last may still be being written. */
function* linesOf(fd: number, from: number): Generator<{ line: string; end: number }> {
  let buffer = Buffer.allocUnsafe(CHUNK);
  for (let position = from; ;) {
    const bytes = buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, position));
    let start = 0;
    for (let stop; (stop = bytes.indexOf(10, start)) >= 0; start = stop + 1)
      yield { line: bytes.toString('utf8', start, stop), end: position + stop + 1 };
    if (start === 0 && position + bytes.length >= fstatSync(fd).size) return;
    if (start === 0 && bytes.length === buffer.length) buffer = Buffer.allocUnsafe(buffer.length * 2);
    position += start;
  }
}
