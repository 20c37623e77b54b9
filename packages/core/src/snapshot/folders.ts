import { childOf, parentOf } from '#disk';
import type { Objects } from './objects';

export type EntryType = 'file' | 'link' | 'folder';

/** A file's hash is of its bytes, a link's of its target, and a folder's of its listing. */
export interface Entry {
  type: EntryType;
  mode: number;
  hash: string;
}

/** How a folder is stored: one row per name, sorted. */
type Listing = [name: string, type: EntryType, mode: number, hash: string][];

/** One path that differs. A folder appears for itself only; what is in it has changes of its own. */
export interface Change {
  path: string;
  before?: Entry;
  after?: Entry;
}

export function sameEntry(a: Entry | undefined, b: Entry | undefined): boolean {
  if (!a || !b) return a === b;
  return a.type === b.type && a.mode === b.mode && (a.type === 'folder' || a.hash === b.hash);
}

/** Reads stored trees. A tree is named by the hash of its root folder. */
export class Folders {
  private readonly listings = new Map<string, Map<string, Entry>>();

  constructor(private readonly objects: Objects) {}

  list(hash: string): Map<string, Entry> {
    let entries = this.listings.get(hash);
    if (!entries) {
      const rows = this.objects.readJson<Listing>(hash);
      entries = new Map(rows.map(([name, type, mode, hash]) => [name, { type, mode, hash }]));
      this.listings.set(hash, entries);
    }
    return entries;
  }

  lookup(tree: string, path: string): Entry | undefined {
    const parent = parentOf(path);
    const folder = parent ? this.lookup(tree, parent) : { type: 'folder', hash: tree };
    return folder?.type === 'folder'
      ? this.list(folder.hash).get(path.slice(parent ? parent.length + 1 : 0))
      : undefined;
  }

  /** Parents come before what they hold. */
  diff(from: string | undefined, to: string | undefined, folder = '', changes: Change[] = []): Change[] {
    if (from === to) return changes;
    const [old, current] = [from, to].map((hash) => (hash ? this.list(hash) : undefined));
    for (const name of [...new Set([...(old?.keys() ?? []), ...(current?.keys() ?? [])])].sort()) {
      const path = childOf(folder, name);
      const before = old?.get(name);
      const after = current?.get(name);
      if (!sameEntry(before, after)) changes.push({ path, before, after });
      this.diff(listingOf(before), listingOf(after), path, changes);
    }
    return changes;
  }

  /** Adds every object of a tree to `live`. */
  mark(tree: string, live: Set<string>, visited: Set<string>): void {
    if (visited.has(tree)) return;
    visited.add(tree);
    live.add(tree);
    for (const { type, hash } of this.list(tree).values()) {
      if (type === 'folder') this.mark(hash, live, visited);
      else live.add(hash);
    }
  }
}

function listingOf(entry: Entry | undefined): string | undefined {
  return entry?.type === 'folder' ? entry.hash : undefined;
}
