import { lstatSync } from 'node:fs';
import { ancestorsOf, onDisk, readNames, unlessMissing } from '#disk';
import { type Change, type Entry, sameEntry } from '../snapshot/folders';
import { entryAt } from '../snapshot/on-disk';
import type { Tree } from '../snapshot/tree';
import { writeChanges } from '../snapshot/write';
import type { Edits } from './format';
import { storeContents } from './sides';

/** The steps that would apply some changes to the tree as it is, or the paths that stand in the way. */
export function planChanges(
  root: string,
  changes: readonly Change[],
): { steps: Change[]; mismatches: string[] } {
  const byPath = new Map(changes.map((change) => [change.path, change]));
  const steps = [];
  const mismatches = [];
  for (const { path, before, after } of changes) {
    const blocker = ancestorsOf(path).findLast((folder) => lstat(root, folder)?.isDirectory() === false);
    const found = blocker ? undefined : entryAt(root, path);
    // Permissions differ with each machine's umask, so they count only where the change is to them.
    const keepsMode =
      after && found?.type === after.type && before?.type === after.type && before.mode === after.mode;
    const target = keepsMode ? { ...after, mode: found.mode } : after;
    const crowded =
      found?.type === 'folder' && after && after.type !== 'folder' && holdsOthers(root, path, byPath);

    if (blocker && after && byPath.get(blocker)?.after?.type !== 'folder') mismatches.push(blocker);
    else if (sameEntry(found, target) || (!before && sameContent(found, after))) continue;
    else if (sameContent(found, before) && !crowded) steps.push({ path, before: found, after: target });
    else mismatches.push(path);
  }
  return { steps, mismatches: [...new Set(mismatches)] };
}

/** Applies all of the changes, or throws before it touches anything if a path is not as they found it. */
export function applyChanges(tree: Tree, edits: Edits): void {
  const { steps, mismatches } = planChanges(tree.root, edits.changes);
  if (mismatches.length > 0) throw { message: describeMismatches(mismatches) };
  storeContents(tree, edits);
  const [obstacle] = writeChanges(tree, steps);
  if (obstacle) throw { message: `${obstacle.path} could not be written: ${obstacle.reason}` };
}

export function describeMismatches(paths: readonly string[]): string {
  return `${paths.join(', ')} ${paths.length > 1 ? 'have' : 'has'} changed since these edits were made`;
}

function sameContent(a: Entry | undefined, b: Entry | undefined): boolean {
  return sameEntry(a && { ...a, mode: 0 }, b && { ...b, mode: 0 });
}

function holdsOthers(root: string, folder: string, changes: ReadonlyMap<string, Change>): boolean {
  return readNames(onDisk(root, folder)).some((name) => !changes.has(`${folder}/${name}`));
}

function lstat(root: string, path: string) {
  return unlessMissing(() => lstatSync(onDisk(root, path)));
}
