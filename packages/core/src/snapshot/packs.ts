import { sep } from 'node:path';
import { type Extent, Pack } from './pack';

/** A pack with no more objects than this has them put in one table, so that a search does not grow with the packs. */
const SMALL_PACK = 64;

let latest: Packs | undefined;

/** The packs of a store. They never change, so the many runs of one process share what has been read of them. */
export class Packs {
  readonly byName = new Map<string, Pack>();
  private readonly small = new Map<string, Extent>();
  private large: Pack[] = [];

  private constructor(private readonly folder: string) {}

  static in(folder: string): Packs {
    return (latest = latest?.folder === folder ? latest : new Packs(folder));
  }

  /** `names` are all the packs that there are now. */
  update(names: readonly string[]): void {
    if (names.filter((name) => this.byName.has(name)).length < this.byName.size) {
      this.byName.clear();
      this.small.clear();
      this.large = [];
    }
    for (const name of names) this.add(name);
  }

  add(name: string): void {
    if (this.byName.has(name)) return;
    const pack = new Pack(this.folder + sep + name);
    this.byName.set(name, pack);
    if (pack.count > SMALL_PACK) this.large.push(pack);
    else for (const [hash, extent] of pack.entries()) this.small.set(hash, extent);
  }

  find(hash: string): Extent | undefined {
    let extent = this.small.get(hash);
    if (extent) return extent;
    const key = Buffer.from(hash, 'hex');
    for (const pack of this.large) extent ??= pack.find(key);
    return extent;
  }
}
