import type { Position } from '#diagnose';
import { readSaved, withoutBom } from '#disk';

/** Gives a tool's column in UTF-16 units, by which a syntax tree counts. It reads each file once. */
export function createColumnConverter(): (file: string, position: Position) => number {
  const linesByFile = new Map<string, string[]>();

  return (file, { line, column, unit }) => {
    const lines = linesByFile.get(file) ?? (readSaved(file) ?? '').split('\n');
    linesByFile.set(file, lines);
    const text = lines[line - 1] ?? '';
    const units = unit === 'byte' ? Buffer.from(text) : [...text];
    // The file has changed since the tool read it.
    if (column - 1 > units.length) return column;
    const before = Array.isArray(units)
      ? units.slice(0, column - 1).join('')
      : units.toString('utf8', 0, column - 1);
    return withoutBom(before).length + 1;
  };
}
