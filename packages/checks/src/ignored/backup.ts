// Copies of a tree's ignored files. They go with the process, unless it is killed.
import { randomUUID } from 'node:crypto';
import { closeSync, existsSync, fsyncSync, openSync, readSync, rmSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, writeAll } from '#disk';
import { type FileState, type FileStats, pickStats, readState } from './file-state';
import { isCode, isOfPackages } from './watched-files';

const MOST_BYTES = 2 * 2 ** 30;

export interface Copy {
  stats: FileStats;
  /** Absent past the limit. */
  place?: { offset: number; length: number };
}

/** By the root of the tree. */
const backups = new Map<string, Backup>();

/** The backup of a tree, kept in a folder. An earlier one spares most of the copying. */
export function openBackup(root: string, folder: string): Backup {
  const earlier = backups.get(root);
  if (earlier && existsSync(earlier.file)) return earlier;
  earlier?.remove();
  if (backups.size === 0) process.once('exit', () => backups.forEach((backup) => backup.remove()));
  const backup = new Backup(join(makePrivateFolder(folder), `${randomUUID()}.copies`), 'wx+');
  backups.set(root, backup);
  return backup;
}

/** One file holds all the copies, which is several times quicker than a file for each. */
export class Backup {
  private copies = new Map<string, Copy>();
  private readonly descriptor: number;
  private length = 0;

  constructor(
    readonly file: string,
    flags: 'wx+' | 'r',
  ) {
    this.descriptor = openSync(file, flags, 0o600);
  }

  /** Copies what has changed since the last time, and gives the copy of each file. Earlier copies stay valid. */
  update(root: string, files: ReadonlyMap<string, Stats>): ReadonlyMap<string, Copy> {
    const earlier = this.copies;
    this.copies = new Map();
    for (const [path, stats] of files) {
      const known = earlier.get(path);
      this.copies.set(path, known && isUntouched(known.stats, stats) ? known : this.copy(root, path, stats));
    }
    // After a power cut, a copy that had not reached the disk would be put back as zeros.
    fsyncSync(this.descriptor);
    return this.copies;
  }

  read({ stats, place }: Copy): FileState | undefined {
    if (!place) return undefined;
    const content = Buffer.alloc(place.length);
    readSync(this.descriptor, content, 0, place.length, place.offset);
    return { content, stats };
  }

  close(): void {
    closeSync(this.descriptor);
  }

  remove(): void {
    this.close();
    rmSync(this.file, { force: true });
  }

  private copy(root: string, path: string, stats: Stats): Copy {
    const isFull = this.length > MOST_BYTES && (isOfPackages(path) || !isCode(path));
    const state = isFull ? undefined : readState(join(root, path), stats);
    if (!state) return { stats: pickStats(stats) };
    const place = { offset: this.length, length: state.content.length };
    writeAll(this.descriptor, state.content, place.offset);
    this.length += place.length;
    return { stats: state.stats, place };
  }
}

export function isUntouched(earlier: FileStats, later: FileStats): boolean {
  return earlier.ino === later.ino && earlier.ctimeMs === later.ctimeMs && earlier.size === later.size;
}
