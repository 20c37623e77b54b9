// Which lines an edit adds and removes, in time that follows its size. Order and indentation do not count.
import type { FileEdit } from '../finding';

export interface LineChanges {
  /** Trimmed, by their numbers in the file after the edit, and before it. */
  added: Map<number, string>;
  removed: Map<number, string>;
}

export function compareLines({ before, after }: FileEdit): LineChanges {
  const [old, now] = [linesOf(before), linesOf(after)];
  let start = 0;
  let end = 0;
  const shortest = Math.min(old.length, now.length);
  while (start < shortest && old[start] === now[start]) start++;
  while (start + end < shortest && old.at(-1 - end) === now.at(-1 - end)) end++;

  const onlyIn = (these: string[], those: string[]) => {
    const others = new Bag(those.slice(start, those.length - end));
    const middle = [...these.entries()].slice(start, these.length - end);
    return new Map(
      middle.flatMap(([index, line]) => (line && !others.take(line) ? [[index + 1, line]] : [])),
    );
  };
  return { added: onlyIn(now, old), removed: onlyIn(old, now) };
}

export function linesOf(text: string | undefined): string[] {
  return text?.split('\n').map((line) => line.trim()) ?? [];
}

/** Strings with their counts. */
export class Bag {
  private readonly counts = new Map<string, number>();

  constructor(items: Iterable<string> = []) {
    for (const item of items) this.add(item);
  }

  add(item: string): void {
    this.counts.set(item, this.count(item) + 1);
  }

  count(item: string): number {
    return this.counts.get(item) ?? 0;
  }

  /** Says whether there was one to take. */
  take(item: string): boolean {
    const count = this.count(item);
    if (count > 0) this.counts.set(item, count - 1);
    return count > 0;
  }
}
