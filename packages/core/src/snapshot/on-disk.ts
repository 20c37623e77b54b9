import { lstatSync, readlinkSync } from 'node:fs';
import { ancestorsOf, gitFolderOf, hasCode, newHasher, onDisk, sha256, unlessMissing } from '#disk';
import type { Entry } from './folders';
import { readChunks } from './pack';
import { typeOf } from './scan';

/** Read from the disk and not from a snapshot, which would not show an ignored file in the way. */
export function entryAt(root: string, path: string): Entry | undefined {
  const stat = unlessMissing(() => lstatSync(onDisk(root, path)));
  if (!stat) return undefined;
  const type = typeOf(stat);
  const mode = stat.mode & 0o7777;
  if (type === 'link') return { type, mode: 0, hash: sha256(readlinkSync(onDisk(root, path), 'buffer')) };
  if (type !== 'file') return { type: type ?? 'file', mode, hash: '' };
  const hasher = newHasher();
  for (const chunk of readChunks(onDisk(root, path), 0, stat.size)) hasher.update(chunk);
  return { type, mode, hash: hasher.digest('hex') };
}

/** Whether a file was saved since a snapshot found it so. One that cannot be read is taken to be as it was. */
export function wasSavedSince(root: string, path: string, found: Entry | undefined): boolean {
  if (found?.type === 'folder' || gitFolderOf(path)) return false;
  try {
    const isNoFolder = (folder: string) =>
      unlessMissing(() => lstatSync(onDisk(root, folder)))?.isDirectory() === false;
    if (ancestorsOf(path).some(isNoFolder)) return false;
    const now = entryAt(root, path);
    return now !== undefined && now.type !== 'folder' && now.hash !== '' && now.hash !== found?.hash;
  } catch (error) {
    if (hasCode(error, 'EACCES', 'ENOENT')) return false;
    throw error;
  }
}
