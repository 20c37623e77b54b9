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
import type { LearningPaths } from './paths';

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

export function makeFolder(paths: LearningPaths, folder: string): void {
  const inTree = paths.stateDir.startsWith(paths.root) && !/[\\/]\.git[\\/]/.test(paths.stateDir);
  if (inTree) makeIgnoredFolder(paths.stateDir, 0o700);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** One write, so that processes can add at once. */
export function append(paths: LearningPaths, file: string, records: readonly object[]): void {
  const text = records.map((record) => `${JSON.stringify(record)}\n`).join('');
  withFolder(paths, file, () => appendFileSync(file, text, { mode: 0o600 }));
}

export function replace(paths: LearningPaths, file: string, text: string | Uint8Array): void {
  const temporary = `${file}.${process.pid}.tmp`;
  withFolder(paths, file, () => writeFileSync(temporary, text, { mode: 0o600 }));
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

export function withFolder(paths: LearningPaths, file: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
    makeFolder(paths, dirname(file));
    write();
  }
}
