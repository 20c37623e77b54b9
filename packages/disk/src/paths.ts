import { isUtf8 } from 'node:buffer';
import { readdirSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';

// A file name is any bytes. Each byte that is not UTF-8 is held as a lone surrogate (U+DC80 to U+DCFF),
// which survives JSON and can be no real character.
const ESCAPE = 0xdc00;

export function decodeName(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  let name = '';
  for (let at = 0; at < bytes.length;) {
    const width = [1, 2, 3, 4].find((count) => isUtf8(bytes.subarray(at, at + count)));
    name += width
      ? bytes.toString('utf8', at, at + width)
      : String.fromCharCode(ESCAPE + bytes.readUInt8(at));
    at += width ?? 1;
  }
  return name;
}

/** The path to give to `fs` for a tree path: relative, with forward slashes, '' for the root. */
export function onDisk(root: string, path: string): string | Buffer {
  const full = path ? `${root}/${path}` : root;
  if (full.isWellFormed()) return full;
  return Buffer.concat(
    [...full].map((char) =>
      char.isWellFormed() ? Buffer.from(char) : Buffer.of(char.charCodeAt(0) - ESCAPE),
    ),
  );
}

export function readNames(folder: string | Buffer): string[] {
  const names = readdirSync(folder);
  const lossy = names.some((name) => name.includes('\ufffd'));
  return (lossy ? readdirSync(folder, 'buffer').map(decodeName) : names).sort();
}

export function childOf(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** The folders above a path, nearest first, without the root. */
export function ancestorsOf(path: string): string[] {
  const ancestors = [];
  for (let folder = parentOf(path); folder; folder = parentOf(folder)) ancestors.push(folder);
  return ancestors;
}

export function isWithin(folder: string, path: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

/** The `.git` of a nested repository that holds this path, if one does. */
export function gitFolderOf(path: string): string | undefined {
  return /^(?:.*?\/)?\.git(?=\/|$)/s.exec(path)?.[0];
}

/** An absolute path as a path of the tree, or `undefined` if it lies outside. */
export function treePath(root: string, absolute: string): string | undefined {
  const path = relative(root, absolute).split(sep).join('/');
  return path === '..' || path.startsWith('../') || isAbsolute(path) ? undefined : path;
}
