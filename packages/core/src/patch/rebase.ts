// Keeps edits apart from the saves that come between them, also within one file.
import { type Change, type Entry, sameEntry } from '../snapshot/folders';
import type { Objects } from '../snapshot/objects';
import { mergeLines } from './merge-lines';

const LARGEST_MERGED = 16 * 2 ** 20;

/** What a change makes of a path that someone has saved since. The save wins. Flush the objects afterwards. */
export function rebaseChange(
  objects: Objects,
  { before, after }: Change,
  saved: Entry | undefined,
): { entry: Entry | undefined; isOverruled: boolean } {
  if (sameEntry(saved, before)) return { entry: after, isOverruled: false };
  if (sameEntry(saved, after)) return { entry: saved, isOverruled: false };
  const isMergeable = (entry: Entry | undefined): entry is Entry =>
    entry?.type === 'file' && objects.sizeOf(entry.hash) <= LARGEST_MERGED;
  if (!isMergeable(before) || !isMergeable(saved) || !isMergeable(after))
    return { entry: saved, isOverruled: true };

  const { content, isOverruled } = mergeLines({
    base: objects.read(before.hash),
    saved: objects.read(saved.hash),
    edited: objects.read(after.hash),
  });
  const mode = saved.mode === before.mode ? after.mode : saved.mode;
  return { entry: { type: 'file', mode, hash: objects.put(content) }, isOverruled };
}

/** Two changes to one path, as one. What was saved between them stands on both its sides, and may overrule the first. */
export function joinChange(
  objects: Objects,
  earlier: Change,
  later: Change,
): Change & { isOverruled: boolean } {
  const { path, before, after } = earlier;
  const { entry, isOverruled } = rebaseChange(objects, { path, before: after, after: before }, later.before);
  return { path, before: entry, after: later.after, isOverruled };
}

/** Changes in the order in which they were made, as one for each path. */
export function joinChanges(objects: Objects, changes: readonly Change[]): Change[] {
  const byPath = new Map<string, Change>();
  for (const change of changes) {
    const earlier = byPath.get(change.path);
    const { path, before, after } = earlier ? joinChange(objects, earlier, change) : change;
    byPath.set(path, { path, before, after });
  }
  objects.flush();
  return [...byPath.values()].filter(({ before, after }) => !sameEntry(before, after));
}
