import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { ancestorsOf, listGitFiles, unlessMissing } from '#disk';

/** The files that git does not ignore and that were written or deleted after a time. Without git there is no telling. */
export function changedSince(workspace: string, time: number): string[] | undefined {
  const listed = listGitFiles(workspace, 'unignored');
  return listed.length > 0 ? listed.filter((path) => changedAt(workspace, path) > time) : undefined;
}

/** Of a deleted file, only the folder above can tell. */
function changedAt(workspace: string, path: string): number {
  for (const up of [path, ...ancestorsOf(path), '']) {
    const stat = unlessMissing(() => lstatSync(join(workspace, up)));
    if (stat) return stat.ctimeMs;
  }
  return 0;
}
