import * as fs from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, newHasher, randomHex, syncFolder, withFile, writeAll } from '#disk';

// A pack is the objects end to end, an index sorted by hash, and a footer. One file means one fsync
// for a snapshot of any size, and a sorted index is searched without being parsed.
const MAGIC = 'KNACKPK1';
const FOOTER = 6 + MAGIC.length;
const ROW = 32 + 6 + 6;
const CHUNK = 1 << 20;

export interface Extent {
  file: string;
  offset: number;
  size: number;
}

export class Pack {
  private readonly index: Buffer;

  constructor(readonly file: string) {
    this.index = withFile(file, 'r', (fd) => {
      const end = fs.fstatSync(fd).size - FOOTER;
      const footer = Buffer.alloc(FOOTER);
      if (end >= 0) fs.readSync(fd, footer, 0, FOOTER, end);
      if (footer.toString('latin1', 6) !== MAGIC)
        throw new Error(`${file} is not a snapshot pack of version 1.`);
      const index = Buffer.allocUnsafe(footer.readUIntBE(0, 6) * ROW);
      fs.readSync(fd, index, 0, index.length, end - index.length);
      return index;
    });
  }

  get count(): number {
    return this.index.length / ROW;
  }

  find(hash: Buffer): Extent | undefined {
    for (let low = 0, high = this.count; low < high;) {
      const row = (low + high) >>> 1;
      const order = hash.compare(this.index, row * ROW, row * ROW + 32);
      if (order === 0) return this.extentAt(row * ROW);
      if (order < 0) high = row;
      else low = row + 1;
    }
    return undefined;
  }

  *entries(): Generator<[string, Extent]> {
    for (let at = 0; at < this.index.length; at += ROW) {
      yield [this.index.toString('hex', at, at + 32), this.extentAt(at)];
    }
  }

  private extentAt(at: number): Extent {
    const { file, index } = this;
    return { file, offset: index.readUIntBE(at + 32, 6), size: index.readUIntBE(at + 38, 6) };
  }
}

export class PackWriter {
  readonly extents = new Map<string, Extent>();
  private readonly file: string;
  private readonly fd: number;
  private size = 0;

  constructor(private readonly folder: string) {
    this.file = join(makePrivateFolder(folder), `${randomHex(16)}.tmp`);
    this.fd = fs.openSync(this.file, 'wx', 0o600);
  }

  /** Hashes the content while it copies it, and keeps the copy only if `wanted` says so. */
  add(chunks: Iterable<Uint8Array>, wanted: (hash: string) => boolean = () => true): string {
    const hasher = newHasher();
    let size = 0;
    for (const chunk of chunks) {
      hasher.update(chunk);
      writeAll(this.fd, chunk, this.size + size);
      size += chunk.length;
    }
    const hash = hasher.digest('hex');
    if (wanted(hash)) {
      this.extents.set(hash, { file: this.file, offset: this.size, size });
      this.size += size;
    }
    return hash;
  }

  /** Makes the pack durable and gives its path. An empty pack is not kept. */
  finish(): string | undefined {
    try {
      if (this.extents.size === 0) return undefined;
      const rows = [...this.extents].sort(([a], [b]) => (a < b ? -1 : 1));
      const tail = Buffer.alloc(rows.length * ROW + FOOTER);
      rows.forEach(([hash, { offset, size }], row) => {
        tail.write(hash, row * ROW, 'hex');
        tail.writeUIntBE(offset, row * ROW + 32, 6);
        tail.writeUIntBE(size, row * ROW + 38, 6);
      });
      tail.write(MAGIC, tail.writeUIntBE(rows.length, rows.length * ROW, 6), 'latin1');
      writeAll(this.fd, tail, this.size);
      fs.ftruncateSync(this.fd, this.size + tail.length);
      fs.fsyncSync(this.fd);
      const pack = this.file.replace(/tmp$/, 'pack');
      fs.renameSync(this.file, pack);
      syncFolder(this.folder);
      return pack;
    } finally {
      this.discard();
    }
  }

  discard(): void {
    fs.closeSync(this.fd);
    fs.rmSync(this.file, { force: true });
  }
}

/** Reads part or all of a file in bounded memory. Each chunk is valid only until the next. */
export function* readChunks(file: fs.PathLike, offset = 0, size = Infinity): Generator<Buffer> {
  const fd = fs.openSync(file, 'r');
  try {
    const buffer = Buffer.allocUnsafe(Math.min(size, CHUNK));
    for (let done = 0; done < size;) {
      const count = fs.readSync(fd, buffer, 0, Math.min(buffer.length, size - done), offset + done);
      if (count === 0) return;
      done += count;
      yield buffer.subarray(0, count);
    }
  } finally {
    fs.closeSync(fd);
  }
}
