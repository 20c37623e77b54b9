import { dirname } from 'node:path';

/** The folders that hold an absolute path, the nearest first. */
export function listFoldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...listFoldersAbove(folder)];
}
