import { linkSync, lstatSync, mkdirSync, renameSync } from 'node:fs';
import { ancestorsOf, onDisk, parentOf, unlessMissing } from '#disk';
import { identityOf } from './scan';
import type { Snapshot } from './tree';

/**
 * Brings back the ignored files and folders that a run renamed to one of `made`. No snapshot has them under their
 * old names, so a restore would otherwise delete the only copy. Gives the paths that are back.
 */
export function bringBackMoved(
  root: string,
  base: Snapshot,
  made: readonly string[],
  ignoredNow: readonly string[],
) {
  const lstat = (path: string) => unlessMissing(() => lstatSync(onDisk(root, path)));
  const gone = new Map(
    base.ignored.flatMap((path, at) => (lstat(path) ? [] : [[base.identities[at], path]])),
  );
  gone.delete('');
  if (gone.size === 0) return [];
  return made.toSorted().flatMap((path) => {
    const stat = lstat(path);
    const home = stat && gone.get(identityOf(stat));
    if (!home || lstat(home) || ancestorsOf(home).some((up) => lstat(up)?.isDirectory() === false)) return [];
    mkdirSync(onDisk(root, parentOf(home)), { recursive: true });
    // A file may have replaced another, which the restore must find as the run left it.
    const move = stat.isFile() && !ignoredNow.includes(path) ? linkSync : renameSync;
    move(onDisk(root, path), onDisk(root, home));
    return home;
  });
}
