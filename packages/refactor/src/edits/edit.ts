import { lineEndingOf } from '#disk';
import type { Piece, Rewrite, Span } from '#syntax';
import type { Refactoring } from '../model/change';

export interface Edit extends Rewrite {
  change: Refactoring;
  /** It keeps the meaning, in a form that a person would not write. So it needs a reader even if its change is proved. */
  isAwkward?: boolean;
}

/** How a file is to import a symbol from now on. */
export interface Route {
  /** Absent if the specifier stays. */
  from?: string;
  name: string;
}

export function replace({ start, end }: Span, change: Refactoring, ...pieces: Piece[]): Edit {
  return { start, end, pieces, change };
}

export function insert(offset: number, change: Refactoring, ...pieces: Piece[]): Edit {
  return { start: offset, end: offset, pieces, change };
}

/** The end of the line above a node, and the node's own indent. */
export function readLineBreak(text: string, offset: number): string {
  const lineStart = text.lastIndexOf('\n', offset - 1) + 1;
  return lineEndingOf(text) + (/^[ \t]*/.exec(text.slice(lineStart, offset))?.[0] ?? '');
}
