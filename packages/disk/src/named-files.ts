// The files that a workflow's inputs name. They are known only with the command, so no glob of a target can hold them.
import { readFileSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { isFile, isFolder } from './files';
import { listGitFiles } from './git';
import { sha256 } from './hash';
import { treePath } from './paths';

const LARGEST_READ = 64 * 2 ** 20;

/** A path may start at the workspace's root, or lead out of one of these projects' folders. Empty if there is none. */
export function hashNamedFiles(values: unknown[], workspace: string, folders: string[]): string {
  const paths = values
    .flatMap(listPathWords)
    .flatMap((word) => [
      ...(/\w/.test(word) ? [resolve(workspace, word)] : []),
      ...(word.includes('..') ? folders.map((folder) => resolve(workspace, folder, word)) : []),
    ]);
  const files = [...new Set(paths)].flatMap((path) => listFilesAt(path, workspace)).sort();
  const hashes = files.map((file) => [relative(workspace, file), hashContent(file)]);
  return hashes.length > 0 ? sha256(JSON.stringify(hashes)) : '';
}

/** A value may be a path, or a sentence that has some. */
function listPathWords(value: unknown): string[] {
  const words = String(value).split(/(?:\b\.)?(?:[\s,;:='"`()]+|$)/);
  return [String(value), ...words].filter((word) => /^[^\0]{1,250}$/.test(word) && /[./]/.test(word));
}

function listFilesAt(path: string, workspace: string): string[] {
  if (isFile(path)) return [path];
  if (treePath(workspace, path) === undefined || !isFolder(path)) return [];
  return listGitFiles(path, 'unignored')
    .map((file) => join(path, file))
    .filter(isFile);
}

function hashContent(file: string): string {
  const { size, mtimeMs } = statSync(file);
  return size > LARGEST_READ ? `${size} ${mtimeMs}` : sha256(readFileSync(file));
}
