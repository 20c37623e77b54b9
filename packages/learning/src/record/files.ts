import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { makeIgnoredFolder } from '#disk';
import type { Home } from './home';

export function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? '';
}

export function readIfThere(file: string): string | undefined {
  try {
    // Asking first is quicker than making the error.
    return existsSync(file) ? readFileSync(file, 'utf8') : undefined;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(codeOf(error))) return undefined;
    throw error;
  }
}

export function namesIn(folder: string): string[] {
  try {
    return existsSync(folder) ? readdirSync(folder).sort() : [];
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(codeOf(error))) return [];
    throw error;
  }
}

export function makeFolder(home: Home, folder: string): void {
  const inTree = home.stateDir.startsWith(home.root) && !/[\\/]\.git[\\/]/.test(home.stateDir);
  if (inTree) makeIgnoredFolder(home.stateDir, 0o700);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** One write, so that processes can add at once. */
export function append(home: Home, file: string, records: readonly object[]): void {
  const text = records.map((record) => `${JSON.stringify(record)}\n`).join('');
  withFolder(home, file, () => appendFileSync(file, text, { mode: 0o600 }));
}

export function replace(home: Home, file: string, text: string | Uint8Array): void {
  const temporary = `${file}.${process.pid}.tmp`;
  withFolder(home, file, () => writeFileSync(temporary, text, { mode: 0o600 }));
  renameSync(temporary, file);
}

/** The records of some lines. A line that a full disk cut short has the next one joined to it. */
export function recordsIn<T>(text: string, version: number, what: string): T[] {
  return text.split('\n').flatMap((line) => {
    let record;
    try {
      record = JSON.parse(line.slice(line.lastIndexOf('{"version":'))) as T & { version: unknown };
    } catch {
      return [];
    }
    if (record.version === version) return record;
    throw new Error(
      `${what} has format version ${String(record.version)}, and this nx-knack reads version ${version}. Upgrade nx-knack.`,
    );
  });
}

export function withFolder(home: Home, file: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
    makeFolder(home, dirname(file));
    write();
  }
}
