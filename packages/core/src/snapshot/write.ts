import * as fs from 'node:fs';
import { join } from 'node:path';
import {
  ancestorsOf,
  childOf,
  hasCode,
  messageOf,
  onDisk,
  parentOf,
  syncFolder,
  unlessMissing,
  withFile,
  writeAll,
} from '#disk';
import type { Change, Entry } from './folders';
import type { Tree } from './tree';

/** Where a file is staged when the state folder is on another device than the tree. */
export const STAGING_NAME = '.knack-staging';

export interface Obstacle {
  path: string;
  reason: string;
}

/**
 * Brings each path to its `after`, and touches no other. A file is replaced in one step, nothing is
 * written through a symlink, and a folder that still holds something stays. Running it again finishes
 * what a crash cut short. Returns the paths it could not write.
 */
export function writeChanges(tree: Tree, changes: readonly Change[], { durable = true } = {}): Obstacle[] {
  const { root, objects } = tree;
  const obstacles: Obstacle[] = [];
  const finalModes = new Map<string, number>();
  const opened = new Set<string>();
  const lstat = (path: string) => unlessMissing(() => fs.lstatSync(onDisk(root, path)));

  function attempt(path: string, step: () => void): void {
    try {
      step();
    } catch (error) {
      if (hasCode(error, 'ENOSPC', 'EDQUOT', 'EIO')) throw error;
      obstacles.push({ path, reason: messageOf(error) });
    }
  }

  /** Makes the folders above a path real and writable, or says that they are not there. */
  function reach(path: string, create: boolean): boolean {
    for (const folder of ['', ...ancestorsOf(path).reverse()]) {
      if (opened.has(folder)) continue;
      const stat = lstat(folder);
      if (!stat?.isDirectory() && !create) return false;
      if (!stat) fs.mkdirSync(onDisk(root, folder));
      else if (!stat.isDirectory()) throw new Error(`${folder} is not a folder`);
      else if ((stat.mode & 0o700) !== 0o700) {
        if (!finalModes.has(folder)) finalModes.set(folder, stat.mode & 0o7777);
        fs.chmodSync(onDisk(root, folder), stat.mode | 0o700);
      }
      opened.add(folder);
    }
    return true;
  }

  function clear({ path, after }: Change): void {
    const stat = reach(path, false) ? lstat(path) : undefined;
    if (!stat || (after && stat.isDirectory() === (after.type === 'folder'))) return;
    if (!stat.isDirectory()) return fs.unlinkSync(onDisk(root, path));
    try {
      fs.rmdirSync(onDisk(root, path));
      opened.delete(path);
      finalModes.delete(path);
    } catch (error) {
      if (!hasCode(error, 'ENOTEMPTY', 'EEXIST')) throw error;
    }
  }

  function place(path: string, entry: Entry): void {
    reach(path, true);
    const target = onDisk(root, path);
    const existing = lstat(path);
    if (entry.type === 'folder') {
      if (!existing) fs.mkdirSync(target, entry.mode | 0o700);
      finalModes.set(path, entry.mode);
      return;
    }
    if (existing?.isDirectory()) throw new Error('a folder that holds other files is in its place');
    const owner = existing ?? lstat(parentOf(path));
    try {
      replace(join(objects.folder, `${process.pid}.staging.tmp`), target, entry, owner);
    } catch (error) {
      if (!hasCode(error, 'EXDEV')) throw error;
      replace(onDisk(root, childOf(parentOf(path), STAGING_NAME)), target, entry, owner);
    }
  }

  function replace(staging: fs.PathLike, target: fs.PathLike, entry: Entry, owner?: fs.Stats): void {
    unlessMissing(() => fs.unlinkSync(staging));
    try {
      if (entry.type === 'link') fs.symlinkSync(objects.read(entry.hash), staging);
      else withFile(staging, 'wx', (fd) => fill(fd, entry));
      // In a container root often works on another user's files, which must stay theirs.
      if (owner && process.getuid?.() === 0 && owner.uid !== 0) fs.lchownSync(staging, owner.uid, owner.gid);
      fs.renameSync(staging, target);
    } catch (error) {
      unlessMissing(() => fs.unlinkSync(staging));
      throw error;
    }
  }

  function fill(fd: number, { hash, mode }: Entry): void {
    for (const chunk of objects.chunks(hash)) writeAll(fd, chunk);
    fs.fchmodSync(fd, mode);
    if (durable) fs.fsyncSync(fd);
  }

  const ordered = changes.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  for (const change of ordered.toReversed()) attempt(change.path, () => clear(change));
  for (const { path, after } of ordered) if (after) attempt(path, () => place(path, after));
  if (durable) for (const folder of opened) attempt(folder, () => syncFolder(onDisk(root, folder)));
  for (const [folder, mode] of [...finalModes].sort(([a], [b]) => b.length - a.length)) {
    attempt(folder, () => fs.chmodSync(onDisk(root, folder), mode));
  }
  return obstacles;
}
