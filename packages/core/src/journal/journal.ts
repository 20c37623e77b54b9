import * as fs from 'node:fs';
import { join } from 'node:path';
import {
  checkVersion,
  readFileText,
  Refusal,
  replaceFile,
  sha256,
  syncFolder,
  unlessMissing,
  writeAll,
} from '#disk';
import { JOURNAL_VERSION, type JournalRecord } from './events';

/** A longer record goes to a file of its own, and its line holds the reference. */
const LONGEST_LINE = 32 * 1024;
const HEARTBEAT_MS = 250;
/** JSON never holds a raw tab, so the first one ends the journal, whatever a power cut has left after it. */
const PADDING = '\t';
const LEAST_PADDING = 16 * 1024;
const MOST_PADDING = 256 * 1024;

export function journalFile(folder: string): string {
  return join(folder, 'journal.jsonl');
}

/**
 * Append-only JSON Lines. While it is open its mtime is the run's last sign of life, and it ends in padding:
 * writing over blocks that the file has already spares each fsync a commit of the file system's own journal.
 */
export class Journal {
  private readonly fd: number;
  private readonly heartbeat: NodeJS.Timeout;
  private size: number;
  private padded: number;

  constructor(private readonly folder: string) {
    const file = journalFile(folder);
    this.size = this.padded = wholeLines(file).length;
    this.fd = fs.openSync(file, fs.constants.O_WRONLY | fs.constants.O_CREAT, 0o600);
    fs.ftruncateSync(this.fd, this.size);
    if (this.size === 0) [folder, join(folder, '..')].forEach(syncFolder);
    this.heartbeat = setInterval(
      () => fs.utimes(file, new Date(), new Date(), () => {}),
      HEARTBEAT_MS,
    ).unref();
  }

  /** Writes all of the records or none. */
  append(records: readonly JournalRecord[], sync: boolean): void {
    const data = Buffer.from(records.map((record) => this.lineOf(record)).join(''));
    const end = this.size + data.length;
    try {
      writeAll(this.fd, data, this.size);
      if (end > this.padded) this.pad(end);
      if (sync) fs.fdatasyncSync(this.fd);
    } catch (error) {
      fs.ftruncateSync(this.fd, (this.padded = this.size));
      throw error;
    }
    this.size = end;
  }

  close(): void {
    clearInterval(this.heartbeat);
    fs.ftruncateSync(this.fd, this.size);
    fs.closeSync(this.fd);
  }

  private pad(from: number): void {
    const padding = Buffer.alloc(Math.min(Math.max(4 * from, LEAST_PADDING), MOST_PADDING), PADDING);
    writeAll(this.fd, padding, from);
    this.padded = from + padding.length;
  }

  private lineOf(record: JournalRecord): string {
    const json = JSON.stringify(record);
    if (json.length <= LONGEST_LINE) return `${json}\n`;
    const ref = `values/${sha256(json)}.json`;
    replaceFile(join(this.folder, ref), json);
    return `${JSON.stringify({ type: record.type, ref })}\n`;
  }
}

/** The whole lines of a journal, from the one numbered `skip` on. */
export function readJournal(folder: string, skip = 0): JournalRecord[] {
  const file = journalFile(folder);
  const lines = wholeLines(file).toString().split('\n').slice(skip, -1);
  return lines.flatMap((line, index) => {
    let record: JournalRecord & { ref?: string };
    try {
      record = JSON.parse(line) as typeof record;
      if (record.ref) record = JSON.parse(readFileText(join(folder, record.ref))) as JournalRecord;
    } catch (error) {
      throw new Refusal(`${file}:${skip + index + 1}: this line of the journal is damaged.`, {
        cause: error,
      });
    }
    if (record.type === 'run-started') checkVersion(record.version, JOURNAL_VERSION, file);
    return record;
  });
}

/** A line with no end was never acknowledged. */
function wholeLines(file: string): Buffer {
  const bytes = unlessMissing(() => fs.readFileSync(file)) ?? Buffer.alloc(0);
  const padding = bytes.indexOf(PADDING);
  return bytes.subarray(0, bytes.lastIndexOf('\n', padding < 0 ? undefined : padding) + 1);
}
