import { join } from 'node:path';
import type { Logger as Pino } from 'pino';
import { LogFile } from '../process/log-file';
import type { LogLevel, Values } from '../task';

const LOG_VERSION = 1;
const BATCH_ENTRIES = 128;
const BATCH_CHARACTERS = 16 * 1024;
const BATCH_MS = 200;

interface Entry {
  time: number;
  level: LogLevel;
  message: string;
  fields: Values;
}

/**
 * The run's structured log; the journal is the durable record. Entries are formatted and written in small batches,
 * because just after an fsync the processor's caches are cold, and one alone costs far more.
 */
export class StructuredLog {
  private readonly file: LogFile;
  private readonly pino: Pino;
  private readonly batch: Entry[] = [];
  private characters = 0;
  /** Of the entry that is being formatted. */
  private time = 0;
  private lines = '';
  private timer?: NodeJS.Timeout;

  constructor(folder: string, runId: string, onError: (error: unknown) => void) {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- a run in memory never loads it
    const { pino } = require('pino') as typeof import('pino');
    this.file = new LogFile(join(folder, 'log.jsonl'), onError);
    this.pino = pino(
      { level: 'debug', base: { v: LOG_VERSION, runId }, timestamp: () => `,"time":${this.time}` },
      { write: (line) => (this.lines += line) },
    );
  }

  /** `fields` must not change afterwards. */
  log(level: LogLevel, message: string, fields: Values): void {
    this.batch.push({ time: Date.now(), level, message, fields });
    this.characters += message.length;
    if (this.batch.length >= BATCH_ENTRIES || this.characters > BATCH_CHARACTERS) this.flush();
    else this.timer ??= setTimeout(() => this.flush(), BATCH_MS).unref();
  }

  close(): void {
    this.flush();
    this.file.close();
  }

  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.characters = 0;
    for (const { time, level, message, fields } of this.batch.splice(0)) {
      this.time = time;
      this.pino[level](fields, '%s', message);
    }
    const { lines } = this;
    this.lines = '';
    if (lines) this.file.write(lines);
  }
}
