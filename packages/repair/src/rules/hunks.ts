// The changed lines of a file that rules or refactorings have edited, each with the edits that made it.
import { findHunks } from '#core';
import type { Span } from '#syntax';
import type { SiteEdit, SweptFile } from './apply';

export interface Hunk<Edit> {
  /** Of the new text, counted from 0. */
  start: number;
  removed: string[];
  added: string[];
  edits: Edit[];
  /** It has no site, only an import or another further edit. */
  isFurther: boolean;
}

export interface HunkedFile extends SweptFile {
  hunks: Hunk<SiteEdit>[];
}

export function addHunks(file: SweptFile): HunkedFile {
  return { ...file, hunks: listHunks(file) };
}

export function listHunks<Edit extends { to: Span; further: Span[] }>(file: {
  original: string;
  text: string;
  edits: Edit[];
}): Hunk<Edit>[] {
  const { original, text, edits } = file;
  const oldLines = splitLines(original);
  const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  let growth = 0;
  return findHunks(oldLines, splitLines(text)).map(({ start: oldStart, end, lines: added }) => {
    const start = oldStart + growth;
    growth += added.length - (end - oldStart);
    const [from = text.length, to = text.length] = [lineStarts[start], lineStarts[start + added.length]];
    const isWithin = (span: Span) =>
      span.start < Math.max(to, from + 1) && Math.max(span.end, span.start + 1) > from;
    const atSites = edits.filter((edit) => isWithin(edit.to));
    const further = edits.filter((edit) => edit.further.some(isWithin));
    const makers = [atSites, further, edits].find((found) => found.length > 0) ?? [];
    return {
      start,
      removed: oldLines.slice(oldStart, end),
      added,
      edits: makers,
      isFurther: atSites.length === 0,
    };
  });
}

export function splitLines(text = ''): string[] {
  return text.split(/\r?\n/);
}
