// Copies of a tree's ignored files, for as long as the process lives.
import { randomUUID } from 'node:crypto';
import { openSync, readSync, rmSync, type Stats } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeAll } from '#disk';
import { type FileState, readState } from './file-state';
import { isCode, isOfPackages } from './watched-files';

const MOST_BYTES = 2 * 2 ** 30;

export interface Copy {
  stats: Stats;
  /** Absent past the limit. */
  place?: { offset: number; length: number };
}

/** One file holds all the copies, which is several times quicker than a file for each. */
export class Backup {
  private copies = new Map<string, Copy>();
  private descriptor?: number;
  private length = 0;

  constructor(private readonly root: string) {}

  /** Copies what has changed since the last time, and gives the copy of each file. Earlier copies stay valid. */
  update(files: ReadonlyMap<string, Stats>): ReadonlyMap<string, Copy> {
    const earlier = this.copies;
    this.copies = new Map();
    for (const [path, stats] of files) {
      const known = earlier.get(path);
      this.copies.set(path, known && isUntouched(known.stats, stats) ? known : this.copy(path, stats));
    }
    return this.copies;
  }

  read({ stats, place }: Copy): FileState | undefined {
    if (!place) return undefined;
    const content = Buffer.alloc(place.length);
    readSync(this.open(), content, 0, place.length, place.offset);
    return { content, stats };
  }

  private copy(path: string, stats: Stats): Copy {
    const isFull = this.length > MOST_BYTES && (isOfPackages(path) || !isCode(path));
    const state = isFull ? undefined : readState(join(this.root, path), stats);
    if (!state) return { stats };
    const place = { offset: this.length, length: state.content.length };
    writeAll(this.open(), state.content, place.offset);
    this.length += place.length;
    return { stats, place };
  }

  /** It has no name, so that a kill leaves no copy of a `.env` file behind. */
  private open(): number {
    if (this.descriptor !== undefined) return this.descriptor;
    const file = join(tmpdir(), `knack-ignored-${randomUUID()}`);
    this.descriptor = openSync(file, 'wx+', 0o600);
    rmSync(file);
    return this.descriptor;
  }
}

export function isUntouched(earlier: Stats, later: Stats): boolean {
  return earlier.ino === later.ino && earlier.ctimeMs === later.ctimeMs && earlier.size === later.size;
}
