// Where the lines of a text are in a later one. Lines count from 1.
import { findHunks } from './line-hunks';

export interface FileMap {
  /** The new number of each line that has stayed, by its old number. */
  stayed: Map<number, number>;
  stayedAt: Set<number>;
  /** The old numbers of the lines that are gone. */
  removed: number[];
  /** How many more lines it has. */
  growth: number;
}

export function mapLines(before = '', after = ''): FileMap {
  const oldLines = before.split(/\r?\n/);
  const hunks = findHunks(oldLines, after.split(/\r?\n/));
  const stayed = new Map<number, number>();
  const removed: number[] = [];
  let growth = 0;
  let line = 1;
  for (const { start, end, lines } of [
    ...hunks,
    { start: oldLines.length, end: oldLines.length, lines: [] },
  ]) {
    for (; line <= start; line++) stayed.set(line, line + growth);
    for (; line <= end; line++) removed.push(line);
    growth += lines.length - (end - start);
  }
  return { stayed, stayedAt: new Set(stayed.values()), removed, growth };
}
