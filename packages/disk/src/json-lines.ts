// JSON Lines files that several processes add to. A run's journal has stricter rules, and its own code.
import { fstatSync, fsyncSync, readSync } from 'node:fs';
import { readIfThere, withFile, writeAll } from './files';
import { checkVersion } from './versions';

const NEWLINE = 0x0a;

/** Adds records in one write. A line that a crash or a full disk cut short is ended first, and so spoils no other. */
export function appendJsonLines(file: string, records: readonly object[], { durable = false } = {}): void {
  const lines = records.map((record) => `${JSON.stringify(record)}\n`).join('');
  withFile(file, 'a+', (fd) => {
    writeAll(fd, Buffer.from(endsInLine(fd) ? `\n${lines}` : lines));
    if (durable) fsyncSync(fd);
  });
}

/** A file that is not there has no records. */
export function readJsonLines<T>(file: string, version: number): T[] {
  return parseJsonLines(readIfThere(file) ?? '', version, file);
}

/** Passes over lines that were cut short. Refuses a record that names another format version. */
export function parseJsonLines<T>(text: string, version: number, source: string): T[] {
  const records: T[] = [];
  for (const line of text.split('\n')) {
    // A stored line that was cut short may have the next record joined to it.
    const record = parseObject(line) ?? parseObject(line.slice(line.lastIndexOf('{"version":')));
    if (!record) continue;
    if ('version' in record) checkVersion(record.version, version, source);
    records.push(record as T);
  }
  return records;
}

/** Gives nothing for text that is cut short, or is no JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function parseObject(text: string): object | undefined {
  return text.startsWith('{') ? (tryParseJson(text) as object | undefined) : undefined;
}

function endsInLine(fd: number): boolean {
  const { size } = fstatSync(fd);
  const last = Buffer.alloc(1);
  return size > 0 && readSync(fd, last, 0, 1, size - 1) === 1 && last[0] !== NEWLINE;
}
