// Writes to the learning folder, which is made on first use, and hidden from git where it lies in the tree.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { appendJsonLines, hasCode, makeIgnoredFolder, makePrivateFolder, replaceFile } from '#disk';
import type { LearningPaths } from './paths';

export function makeFolder(paths: LearningPaths, folder: string): void {
  const inTree = paths.stateDir.startsWith(paths.root) && !/[\\/]\.git[\\/]/.test(paths.stateDir);
  if (inTree) makeIgnoredFolder(paths.stateDir, 0o700);
  makePrivateFolder(folder);
}

export function append(paths: LearningPaths, file: string, records: readonly object[]): void {
  withFolder(paths, file, () => appendJsonLines(file, records));
}

export function replace(paths: LearningPaths, file: string, text: string | Uint8Array): void {
  if (!existsSync(dirname(file))) makeFolder(paths, dirname(file));
  replaceFile(file, text, { durable: false });
}

export function withFolder(paths: LearningPaths, file: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw error;
    makeFolder(paths, dirname(file));
    write();
  }
}
