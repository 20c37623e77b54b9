import { closeSync, openSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Logger as Pino } from 'pino';
import { makePrivateFolder, writeAll } from '../disk';
import type { LogLevel, Values } from '../task';

/** An append-only file that opens on first use. Losing a log must not fail the work it describes. */
export class LogFile {
  private fd?: number;
  private broken = false;

  constructor(
    readonly path: string,
    private readonly onError: (error: unknown) => void,
  ) {}

  write(text: string): void {
    if (this.broken) return;
    try {
      if (this.fd === undefined) makePrivateFolder(dirname(this.path));
      writeAll((this.fd ??= openSync(this.path, 'a', 0o600)), Buffer.from(text));
    } catch (error) {
      this.broken = true;
      this.onError(error);
    }
  }

  close(): void {
    if (this.fd !== undefined) closeSync(this.fd);
    this.fd = undefined;
  }
}

const LOG_VERSION = 1;
const BUFFER_CHARACTERS = 16 * 1024;
const BUFFER_MS = 200;

/** The run's structured log. Lines are written in small batches; the journal is the durable record. */
export class StructuredLog {
  private readonly file: LogFile;
  private readonly pino: Pino;
  private buffer = '';
  private timer?: NodeJS.Timeout;

  constructor(folder: string, runId: string, onError: (error: unknown) => void) {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- a run in memory never loads it
    const { pino } = require('pino') as typeof import('pino');
    this.file = new LogFile(join(folder, 'log.jsonl'), onError);
    this.pino = pino(
      { level: 'debug', base: { v: LOG_VERSION, runId } },
      { write: (line) => this.add(line) },
    );
  }

  log(level: LogLevel, message: string, fields: Values): void {
    this.pino[level](fields, '%s', message);
  }

  close(): void {
    this.flush();
    this.file.close();
  }

  private add(line: string): void {
    this.buffer += line;
    if (this.buffer.length > BUFFER_CHARACTERS) this.flush();
    else this.timer ??= setTimeout(() => this.flush(), BUFFER_MS).unref();
  }

  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { buffer } = this;
    this.buffer = '';
    if (buffer) this.file.write(buffer);
  }
}
