import {
  closeSync,
  existsSync,
  fchmodSync,
  fsyncSync,
  mkdirSync,
  openSync,
  type PathLike,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { unlessMissing } from './errors';
import { readFileText } from './text';

export function makePrivateFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/** Sorted. A folder that is not there is empty. */
export function listFolder(path: string): string[] {
  // Asking first is quicker than making the error, and a hook asks for many things that are not there.
  if (!existsSync(path)) return [];
  return unlessMissing(() => readdirSync(path).sort()) ?? [];
}

export function readIfThere(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  return unlessMissing(() => readFileText(file));
}

/** For a path that a tool or a text names, which may be a folder's. */
export function readIfFile(path: string): string | undefined {
  return isFile(path) ? readIfThere(path) : undefined;
}

/** False also for a name that no file could have. */
export function isFile(path: PathLike): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** `writeSync` may write less than it was given, as it does just before a disk fills. */
export function writeAll(fd: number, data: Uint8Array, position?: number): void {
  for (let done = 0; done < data.length;) {
    done += writeSync(fd, data, done, data.length - done, position === undefined ? null : position + done);
  }
}

export function withFile<T>(path: PathLike, flags: string, use: (fd: number) => T): T {
  const fd = openSync(path, flags, 0o600);
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

/** A new name survives a power cut only once its folder is synced. Windows cannot open a folder. */
export function syncFolder(path: PathLike): void {
  if (process.platform !== 'win32') withFile(path, 'r', fsyncSync);
}

/** Readers see the old content or the new, never a part. */
export function replaceFile(
  path: string,
  data: string | Uint8Array,
  { durable = true, mode = 0o600 } = {},
): void {
  const temporary = `${path}.${process.pid}.tmp`;
  makePrivateFolder(dirname(path));
  try {
    withFile(temporary, 'w', (fd) => {
      writeAll(fd, typeof data === 'string' ? Buffer.from(data) : data);
      fchmodSync(fd, mode);
      if (durable) fsyncSync(fd);
    });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
  if (durable) syncFolder(dirname(path));
}
