// Which lines an edit adds and removes, in time that follows its size. Order and indentation do not count.
import type { FileEdit } from '../finding';

const MOST_TRIED = 100;

export interface LineChanges {
  /** Trimmed, by their numbers in the file after the edit, and before it. */
  added: Map<number, string>;
  removed: Map<number, string>;
}

export function compareLines({ before, after }: FileEdit): LineChanges {
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  let start = 0;
  let end = 0;
  const shortest = Math.min(oldLines.length, newLines.length);
  while (start < shortest && oldLines[start] === newLines[start]) start++;
  while (start + end < shortest && oldLines.at(-1 - end) === newLines.at(-1 - end)) end++;

  const onlyIn = (lines: string[], otherLines: string[]) => {
    const others = new Bag(otherLines.slice(start, otherLines.length - end));
    const middle = [...lines.entries()].slice(start, lines.length - end);
    return new Map(
      middle.flatMap(([index, line]) => (line && !others.take(line) ? [[index + 1, line]] : [])),
    );
  };
  return { added: onlyIn(newLines, oldLines), removed: onlyIn(oldLines, newLines) };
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

/** A line without what a formatter may change. */
export function withoutLayout(line: string): string {
  return line.replace(/\s+/g, '').replace(/['`]/g, '"').replace(/[,;]$/, '');
}

/** Whether two pieces of code share most of their words, as a line does with itself after an edit. */
export function areAlike(left: string, right: string): boolean {
  const [leftWords, rightWords] = [listWords(left), listWords(right)];
  const shared = leftWords.length - subtract(leftWords, rightWords).length;
  return shared * 2 >= Math.min(leftWords.length, rightWords.length);
}

export function listWords(text: string): string[] {
  return text.match(/[\w$]+/g) ?? [];
}

/** The items that others do not account for, one for one. */
export function subtract(items: readonly string[], others: readonly string[]): string[] {
  const left = new Bag(others);
  return items.filter((item) => !left.take(item));
}

/** Removes the first item that fits. Both sides of an edit are in one order, so only the first few are tried. */
export function takeFirst<Item>(items: Item[], fits: (item: Item) => boolean): boolean {
  const index = items.slice(0, MOST_TRIED).findIndex(fits);
  if (index >= 0) items.splice(index, 1);
  return index >= 0;
}

/** Gives the line of an offset. It is quick for offsets that ascend. */
export function indexLines(text: string): (offset: number) => number {
  let known = { offset: 0, line: 1 };
  return (offset) => {
    const from = offset < known.offset ? { offset: 0, line: 1 } : known;
    known = { offset, line: from.line + text.slice(from.offset, offset).split('\n').length - 1 };
    return known.line;
  };
}
