// Which lines of a text have changed. Among equal lines, a diff alone may pick another than the one that was edited.
import type * as Diff from 'diff';

/** Past this many changed lines, two texts are taken to have nothing in common. */
const MOST_CHANGED_LINES = 5000;

/** The old lines from `start` up to `end`, counted from 0, give way to `lines`. */
export interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/** Lines that are replaced one for one are hunks of their own. */
export function findHunks(oldLines: string[], newLines: string[]): Hunk[] {
  let sameAtEnd = 0;
  const shorter = Math.min(oldLines.length, newLines.length);
  while (sameAtEnd < shorter && oldLines.at(-1 - sameAtEnd) === newLines.at(-1 - sameAtEnd)) sameAtEnd++;
  const hunks = diffLines(
    oldLines.slice(0, oldLines.length - sameAtEnd),
    newLines.slice(0, newLines.length - sameAtEnd),
  );
  if (oldLines.length !== newLines.length) return hunks.flatMap(splitByLine);

  const byPosition = splitByLine({ start: 0, end: oldLines.length, lines: newLines });
  const inPlace = byPosition.filter(({ start, lines }) => lines[0] !== oldLines[start]);
  const changed = hunks.reduce((total, { lines }) => total + lines.length, 0);
  return inPlace.length <= changed ? inPlace : hunks.flatMap(splitByLine);
}

function diffLines(oldLines: string[], newLines: string[]): Hunk[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- every Nx command loads this package
  const { diffArrays } = require('diff') as typeof Diff;
  const parts = diffArrays(oldLines, newLines, { maxEditLength: MOST_CHANGED_LINES });
  if (!parts) return [{ start: 0, end: oldLines.length, lines: newLines }];

  const hunks: Hunk[] = [];
  let position = 0;
  for (const { added, removed, value } of parts) {
    if ((added || removed) && hunks.at(-1)?.end !== position)
      hunks.push({ start: position, end: position, lines: [] });
    const hunk = hunks.at(-1);
    if (!added) position += value.length;
    if (hunk && added) hunk.lines = value;
    if (hunk && removed) hunk.end = position;
  }
  return hunks;
}

function splitByLine(hunk: Hunk): Hunk[] {
  const { start, end, lines } = hunk;
  if (lines.length !== end - start) return [hunk];
  return lines.map((line, index) => ({ start: start + index, end: start + index + 1, lines: [line] }));
}
