// The part of a formatter's work that is about an edit, in a file that has other unformatted lines.
import { findHunks, mapLines } from '#core';
import { lineEndingOf } from '#disk';
import { splitLines } from '../rules/hunks';

interface Versions {
  /** The file before the edit and after it, and each of those as the formatter would have it. */
  before: string;
  after: string;
  formattedBefore: string;
  formatted: string;
  /** The file as the run found it. An edit that brings one of its lines back has not written that line. */
  original: string;
}

/** Lines that the formatter lays out together. `start` counts from 0. */
interface Piece {
  start: number;
  old: string[];
  lines: string[];
}

export function formatOwnLines({ before, after, formattedBefore, formatted, original }: Versions): string {
  const lines = splitLines(after);
  const sinceBefore = mapLines(before, after);
  const sinceStart = mapLines(original, after);
  const isOwn = (line: number) => !sinceBefore.stayedAt.has(line) && !sinceStart.stayedAt.has(line);
  const untidy = new Set(
    listPieces(splitLines(before), splitLines(formattedBefore))
      .flatMap(listNumbers)
      .map((line) => sinceBefore.stayed.get(line)),
  );
  const pieces = listPieces(lines, splitLines(formatted));
  const others = pieces.filter(
    (piece) => listNumbers(piece).some((line) => untidy.has(line)) || !listNumbers(piece).some(isOwn),
  );
  // A line that is indented as the formatter wants would stand out in a file that has its own way.
  const isReindented = ({ old, lines: laidOut }: Piece) => readIndent(old[0]) !== readIndent(laidOut[0]);
  const indented = lines.filter((line, index) => readIndent(line) && !isOwn(index + 1));
  const hasOwnIndent = others.filter(isReindented).length * 2 > indented.length;
  const isIndented = (piece: Piece) => [...piece.old, ...piece.lines].some(readIndent);

  const ending = lineEndingOf(after);
  for (const piece of pieces.toReversed())
    if (!others.includes(piece) && !(hasOwnIndent && indented.length > 0 && isIndented(piece)))
      lines.splice(piece.start, piece.old.length, ...piece.lines);
  const mixesEndings = ending === '\r\n' && /(?<!\r)\n/.test(after);
  return mixesEndings ? after : lines.join(ending);
}

/** A diff joins neighbouring changes. They come apart wherever both sides have spelled the same words so far. */
function listPieces(oldLines: string[], newLines: string[]): Piece[] {
  const runs: Piece[] = [];
  for (const { start, end, lines } of findHunks(oldLines, newLines)) {
    const last = runs.at(-1);
    const run = last && last.start + last.old.length === start ? last : { start, old: [], lines: [] };
    if (run !== last) runs.push(run);
    run.old.push(...oldLines.slice(start, end));
    run.lines.push(...lines);
  }
  return runs.flatMap(splitRun);
}

function splitRun({ start, old, lines }: Piece): Piece[] {
  const pieces: Piece[] = [];
  const spell = (texts: string[]) => texts.join('').replace(/[^\p{L}\p{N}{}]/gu, '');
  const isCloser = (line?: string) => line !== undefined && line.trim() !== '' && spell([line]) === '';
  let next = start;
  while (old.length + lines.length > 0) {
    const piece: Piece = { start: next, old: [], lines: [] };
    const isBlank = (side: string[]) => side[0]?.trim() === '';
    if (isBlank(old) || isBlank(lines)) {
      piece.old = old.splice(0, Number(isBlank(old)));
      piece.lines = lines.splice(0, Number(isBlank(lines)));
    } else {
      let lead = 0;
      do {
        const takesOld = old.length > 0 && (lead <= 0 || lines.length === 0);
        const taken = (takesOld ? old : lines).splice(0, 1);
        (takesOld ? piece.old : piece.lines).push(...taken);
        lead += spell(taken).length * (takesOld ? 1 : -1);
      } while (lead !== 0 && old.length + lines.length > 0);
      while (isCloser(old[0])) piece.old.push(...old.splice(0, 1));
      while (isCloser(lines[0])) piece.lines.push(...lines.splice(0, 1));
    }
    next += piece.old.length;
    pieces.push(piece);
  }
  return pieces;
}

/** Counted from 1. */
function listNumbers({ start, old }: Piece): number[] {
  return old.map((_, index) => start + index + 1);
}

function readIndent(line = ''): string {
  return /^[ \t]*(?=[^\s*])/.exec(line)?.[0] ?? '';
}
