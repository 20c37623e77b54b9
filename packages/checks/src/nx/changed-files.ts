import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { ancestorsOf, askGit, unlessMissing } from '#disk';

/** The files that git does not ignore and that were written or deleted after a time. Without git there is no telling. */
export function changedSince(workspace: string, time: number): string[] | undefined {
  const listed = askGit(workspace, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  return listed?.split('\0').filter((path) => path && changedAt(workspace, path) > time);
}

/** Of a deleted file, only the folder above can tell. */
function changedAt(workspace: string, path: string): number {
  for (const up of [path, ...ancestorsOf(path), '']) {
    const stat = unlessMissing(() => lstatSync(join(workspace, up)));
    if (stat) return stat.ctimeMs;
  }
  return 0;
}
