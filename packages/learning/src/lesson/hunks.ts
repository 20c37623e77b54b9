import { structuredPatch } from 'diff';
import type { TextChange } from '../record/observation';

/** One run of changed lines, with the line above it. */
export interface Hunk {
  path: string;
  /** Of the first removed line, or where the lines are added. Absent where only a part of the file was known. */
  line?: number;
  above?: string;
  removed: string[];
  added: string[];
  /** The whole file is new. */
  creates?: boolean;
}

export function hunksOf({ path, before, after, partial }: TextChange): Hunk[] {
  if (after === undefined) return [];
  const ended = (text = '') => text.replace(/(?<=[^\n])$/, '\n');
  const patch = structuredPatch('', '', ended(before), ended(after), '', '', { context: 0, timeout: 500 });
  const lines = before?.split('\n') ?? [];
  return (patch?.hunks ?? []).flatMap(({ oldStart, lines: signed }) => {
    const side = (sign: string) => signed.flatMap((one) => (one[0] === sign ? one.slice(1) : []));
    const [removed, added] = [side('-'), side('+')];
    const hunk = (at: number, old: string[], fresh: string[]): Hunk => ({
      path,
      line: partial ? undefined : oldStart + at,
      above: lines[oldStart + at - 2],
      removed: old,
      added: fresh,
      creates: (before === undefined && !partial) || undefined,
    });
    // Neighbouring lines that each changed are separate edits, and only some may bear on an error.
    return removed.length === added.length
      ? removed.map((one, at) => hunk(at, [one], added.slice(at, at + 1)))
      : hunk(0, removed, added);
  });
}

function tokensOf(text: string): string[] {
  return text.match(/[\w$]+|\s+|[^]/g) ?? [];
}

/** The least that a hunk replaces, and the tokens on either side of it. */
export function coreOf({ removed, added }: Pick<Hunk, 'removed' | 'added'>) {
  const [old = [], fresh = []] = [removed, added].map((lines) =>
    tokensOf(lines.map((line) => line.trim()).join('\n')),
  );
  let start = 0;
  let end = 0;
  const shortest = Math.min(old.length, fresh.length);
  while (start < shortest && old[start] === fresh[start]) start++;
  while (start + end < shortest && old.at(-1 - end) === fresh.at(-1 - end)) end++;
  return {
    left: old.slice(0, start),
    from: old.slice(start, old.length - end),
    to: fresh.slice(start, fresh.length - end),
    right: old.slice(old.length - end),
  };
}

export function renderHunks(hunks: readonly Hunk[]): string {
  return hunks
    .flatMap(({ path, above, removed, added, creates }, index) => [
      ...(hunks[index - 1]?.path === path
        ? []
        : [`--- ${creates ? '/dev/null' : `a/${path}`}`, `+++ b/${path}`]),
      '@@',
      ...(above?.trim() && removed.length === 0 ? [` ${above}`] : []),
      ...removed.map((line) => `-${line}`),
      ...added.map((line) => `+${line}`),
    ])
    .join('\n');
}

/** Reads what `renderHunks` writes. */
export function parseHunks(diff: string): Hunk[] {
  return diff
    .split(/^--- (?=.*\n\+\+\+ b\/)/m)
    .slice(1)
    .flatMap((part) => {
      const [from, to = '', ...body] = part.split('\n');
      return body
        .join('\n')
        .split(/^@@.*\n?/m)
        .slice(1)
        .map((text) => {
          const side = (sign: string) =>
            text.split('\n').flatMap((line) => (line[0] === sign ? line.slice(1) : []));
          return {
            path: to.slice('+++ b/'.length).trimEnd(),
            above: side(' ')[0],
            removed: side('-'),
            added: side('+'),
            creates: from?.trimEnd() === '/dev/null' || undefined,
          };
        });
    });
}
