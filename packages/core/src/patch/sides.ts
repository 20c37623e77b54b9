import { lstatSync, readFileSync } from 'node:fs';
import { onDisk, sha256, unlessMissing } from '#disk';
import type { Entry } from '../snapshot/folders';
import { Tree } from '../snapshot/tree';
import type { Edits } from './format';

/**
 * The bytes of one side of a change: carried by the edits, in the tree's store, or else on disk. A patch does not
 * carry what it replaces, but it fits only a tree that has that. There are none for a folder, or past `largest`.
 */
export function readSide(
  tree: Tree,
  { contents = {} }: Edits,
  path: string,
  entry: Entry | undefined,
  largest = Infinity,
): Buffer | undefined {
  if (!entry || entry.type === 'folder') return undefined;
  const carried = contents[entry.hash];
  if (carried !== undefined) return Buffer.from(carried, 'base64');

  const { objects, root } = tree;
  if (objects.has(entry.hash))
    return objects.sizeOf(entry.hash) > largest ? undefined : objects.read(entry.hash);

  const stat = unlessMissing(() => lstatSync(onDisk(root, path)));
  if (!stat?.isFile() || stat.size > largest) return undefined;
  const bytes = readFileSync(onDisk(root, path));
  return sha256(bytes) === entry.hash ? bytes : undefined;
}

/** Puts the contents that edits carry into the tree's store, from where they can be written. */
export function storeContents({ objects }: Tree, { contents = {} }: Edits): void {
  for (const content of Object.values(contents)) objects.put(Buffer.from(content, 'base64'));
  objects.flush();
}
