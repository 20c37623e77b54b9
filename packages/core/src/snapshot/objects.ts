import { existsSync, type PathLike, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { listFolder, newHasher, sha256 } from '#disk';
import { type Extent, PackWriter, readChunks } from './pack';
import { Packs } from './packs';

const SMALL_FILE = 1 << 20;
const MAX_PACKS = 64;

/**
 * Content by its SHA-256. It borrows nothing from git, so that no filter can alter a snapshot and no
 * `git gc` can prune one.
 */
export class Objects {
  private readonly packs: Packs;
  /** The names of all packs that an answer of ours may have rested on. */
  readonly reliedOn = new Set<string>();
  private listed = false;
  private writer?: PackWriter;

  constructor(readonly folder: string) {
    this.packs = Packs.in(folder);
  }

  /** Whether all of these packs are still there. */
  hasPacks(names: readonly string[]): boolean {
    if (!this.listed) this.list();
    return names.every((name) => this.packs.byName.has(name));
  }

  put(data: Uint8Array): string {
    const hash = sha256(data);
    if (!this.find(hash)) this.open().add([data]);
    return hash;
  }

  putJson(value: unknown): string {
    return this.put(Buffer.from(JSON.stringify(value)));
  }

  putFile(path: PathLike, size: number): string {
    if (size <= SMALL_FILE) return this.put(readFileSync(path));
    return this.open().add(readChunks(path), (hash) => !this.find(hash));
  }

  /** What was put is durable, and visible to other processes, once this returns. */
  flush(): void {
    const { writer } = this;
    this.writer = undefined;
    const file = writer?.finish();
    if (file) this.load(file);
  }

  /** Drops what was put since the last flush. */
  discard(): void {
    this.writer?.discard();
    this.writer = undefined;
  }

  has(hash: string): boolean {
    return this.find(hash) !== undefined;
  }

  sizeOf(hash: string): number {
    return this.locate(hash).size;
  }

  /** Throws after the last chunk if the content no longer matches its hash. */
  *chunks(hash: string): Generator<Buffer> {
    const { file, offset, size } = this.locate(hash);
    const hasher = newHasher();
    for (const chunk of readChunks(file, offset, size)) {
      hasher.update(chunk);
      yield chunk;
    }
    if (hasher.digest('hex') !== hash) throw new Error(`Snapshot object ${hash} in ${file} is damaged.`);
  }

  read(hash: string): Buffer {
    return Buffer.concat(Array.from(this.chunks(hash), (chunk) => Buffer.from(chunk)));
  }

  readJson<T>(hash: string): T {
    return JSON.parse(this.read(hash).toString()) as T;
  }

  /**
   * Rewrites the packs in which at least `waste` of the bytes are not live, and merges small ones when
   * there are many. The caller holds the tree's lock, so nobody else is writing.
   */
  compact(live: ReadonlySet<string>, waste: number): void {
    this.list();
    const crowded = this.packs.byName.size > MAX_PACKS;
    const worn = [...this.packs.byName.values()].filter((pack) => {
      let total = 0;
      let dead = 0;
      for (const [hash, { size }] of pack.entries()) {
        total += size + 1;
        if (!live.has(hash)) dead += size + 1;
      }
      return (dead > 0 && dead >= total * waste) || (crowded && total < SMALL_FILE);
    });
    const writer = this.open();
    for (const [hash, { file, offset, size }] of worn.flatMap((pack) => [...pack.entries()])) {
      if (live.has(hash) && !writer.extents.has(hash)) writer.add(readChunks(file, offset, size));
    }
    this.flush();
    const abandoned = listFolder(this.folder).filter((name) => name.endsWith('.tmp'));
    for (const file of [
      ...worn.map((pack) => pack.file),
      ...abandoned.map((name) => join(this.folder, name)),
    ]) {
      rmSync(file, { force: true });
    }
    this.list();
  }

  private open(): PackWriter {
    return (this.writer ??= new PackWriter(this.folder));
  }

  private load(file: string): void {
    this.packs.add(basename(file));
    this.reliedOn.add(basename(file));
  }

  private list(): void {
    const names = listFolder(this.folder).filter((name) => name.endsWith('.pack'));
    this.packs.update(names);
    for (const name of names) this.reliedOn.add(name);
    this.listed = true;
  }

  private find(hash: string): Extent | undefined {
    if (!this.listed) this.list();
    return this.writer?.extents.get(hash) ?? this.packs.find(hash);
  }

  private locate(hash: string): Extent {
    // Listing takes time by the number of packs, and a reader needs only one that this process may know already.
    let extent = this.writer?.extents.get(hash) ?? this.packs.find(hash);
    if (!extent || (!this.listed && !existsSync(extent.file))) {
      this.list();
      extent = this.find(hash);
    }
    if (!extent) throw new Error(`Snapshot object ${hash} is missing from ${this.folder}.`);
    return extent;
  }
}
