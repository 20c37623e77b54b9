import * as fs from 'node:fs';
import { join } from 'node:path';
import { checkVersion, replaceFile, sha256, syncFolder, writeAll } from '../disk';
import { Refusal, unlessMissing } from '../errors';
import type { JournalRecord } from './events';

export const JOURNAL_VERSION = 1;
/** A longer record goes to a file of its own, and its line holds the reference. */
const LONGEST_LINE = 32 * 1024;
const HEARTBEAT_MS = 250;

export function journalFile(folder: string): string {
  return join(folder, 'journal.jsonl');
}

/** Append-only JSON Lines. While it is open, its mtime is the run's last sign of life. */
export class Journal {
  private readonly fd: number;
  private readonly heartbeat: NodeJS.Timeout;
  private size: number;

  constructor(private readonly folder: string) {
    const file = journalFile(folder);
    // A line with no end was never acknowledged, and must not swallow the next.
    this.size = (unlessMissing(() => fs.readFileSync(file))?.lastIndexOf('\n') ?? -1) + 1;
    this.fd = fs.openSync(file, 'a', 0o600);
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
    try {
      writeAll(this.fd, data);
      if (sync) fs.fdatasyncSync(this.fd);
    } catch (error) {
      fs.ftruncateSync(this.fd, this.size);
      throw error;
    }
    this.size += data.length;
  }

  close(): void {
    clearInterval(this.heartbeat);
    fs.closeSync(this.fd);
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
  const lines = (unlessMissing(() => fs.readFileSync(file, 'utf8')) ?? '').split('\n').slice(skip, -1);
  return lines.flatMap((line, index) => {
    let record: JournalRecord & { ref?: string };
    try {
      record = JSON.parse(line) as typeof record;
      if (record.ref) record = JSON.parse(fs.readFileSync(join(folder, record.ref), 'utf8')) as JournalRecord;
    } catch (error) {
      throw new Refusal(`${file}:${skip + index + 1}: this line of the journal is damaged.`, {
        cause: error,
      });
    }
    if (record.type === 'run-started') checkVersion(record.version, JOURNAL_VERSION, file);
    return record;
  });
}
