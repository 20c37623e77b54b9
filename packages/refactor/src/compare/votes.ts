// How many lines of a change have only had one name put for another.
import { listWords, matchWord } from '../code/words';
import type { ChangedFile } from '../model/workspace';

const MOST_LINES = 50;

export class Votes {
  private removedByWord?: Map<string, { line: string; added: Set<string> }[]>;

  constructor(private readonly files: readonly ChangedFile[]) {}

  /** A line of only the name shows no use. In a list of exports, one name may have gone and another come. */
  count(from: string, to: string): { lines: number; uses: number } {
    this.removedByWord ??= this.indexLines();
    const pattern = matchWord(from, 'g');
    const removed = this.removedByWord.get(from) ?? [];
    const updated = removed.filter(({ line, added }) => added.has(line.replace(pattern, () => to)));
    const uses = updated.filter(({ line }) =>
      listWords(line).some((word) => word !== from && word !== 'type'),
    );
    return { lines: updated.length, uses: uses.length };
  }

  private indexLines() {
    const byWord: NonNullable<Votes['removedByWord']> = new Map();
    for (const { before, after } of this.files.filter(({ installed }) => !installed)) {
      const [oldLines, newLines] = [listLines(before), listLines(after)];
      const added = new Set([...newLines].filter((line) => !oldLines.has(line)));
      const removed = added.size > 0 ? [...oldLines].filter((line) => !newLines.has(line)) : [];
      for (const line of removed)
        for (const word of new Set(listWords(line))) {
          const lines = byWord.get(word) ?? [];
          if (lines.length < MOST_LINES) lines.push({ line, added });
          byWord.set(word, lines);
        }
    }
    return byWord;
  }
}

function listLines(text = ''): Set<string> {
  return new Set(text.split('\n').map((line) => line.trim()));
}
