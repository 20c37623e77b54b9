import { posix } from 'node:path';
import type { StoredInstinct } from '../instincts/library';
import { blockIn } from '../instincts/markdown';
import { coreOf, type Hunk, parseHunks, tokensOf } from '../lesson/hunks';
import { IMPORT, sitesOf } from '../lesson/relevance';
import type { Problem } from '../record/observation';

const OPERATOR = /^[=!<>&|+*?.-]+$/;

/** A file's text by its path from the top of the working tree, if it may be edited. */
type Read = (path: string) => string | undefined;

/** The commands of an instinct. One that nobody has approved has none, since a command can do anything. */
export function commandsOf({ approved, action }: StoredInstinct): string | undefined {
  return approved ? blockIn(action, 'sh') : undefined;
}

/**
 * The files as an instinct's edit would leave them for this problem, if all of it finds its place. `related` are
 * the files that the failing one leads to.
 */
export function planEdit(
  { action, fields }: StoredInstinct,
  problem: Problem,
  related: readonly string[],
  read: Read,
): Map<string, string> | undefined {
  const hunks = parseHunks(blockIn(action, 'diff') ?? '');
  if (hunks.length === 0 || hunks.some(({ added }) => added.join().includes('[REDACTED]'))) return undefined;
  const sites = sitesOf(problem);
  const failing = [...new Set(sites.flatMap(({ file }) => file ?? []))];
  const files = new Map<string, string>();
  // Where rules know better how the edit carries over, and have abstained, only its very lines are replayed.
  const isExact = blockIn(action, 'rule') !== undefined;
  // Edits that add lines come last, so that the errors' line numbers hold for the others.
  for (const hunk of hunks.toSorted(
    (a, b) => Number(a.added.length !== a.removed.length) - Number(b.added.length !== b.removed.length),
  )) {
    const atError = hunk.path === fields.error_file;
    const beside = (from: string, to: string) => posix.join(to, posix.relative(`/${from}`, `/${hunk.path}`));
    const others = [
      ...(fields.error_file && failing[0]
        ? [beside(posix.dirname(fields.error_file), posix.dirname(failing[0]))]
        : []),
      beside(fields.folder ?? '.', problem.folder),
      ...related,
      hunk.path,
    ];
    let placed = false;
    for (const path of new Set(atError ? failing : others)) {
      const lines = sites.flatMap(({ file, line }) => (file === path && line) || []);
      const text = files.get(path) ?? read(path);
      const next = hunk.creates
        ? text === undefined
          ? `${hunk.added.join('\n')}\n`
          : undefined
        : text && inStyleOf(text, (plain) => applyHunk(hunk, path, plain, atError ? lines : [], isExact));
      if (!next) continue;
      files.set(path, next);
      placed = true;
      if (!atError) break;
    }
    if (!placed) return undefined;
  }
  return files;
}

function inStyleOf(stored: string, change: (lines: string[]) => string[] | undefined): string | undefined {
  const mark = stored.startsWith('\ufeff') ? '\ufeff' : '';
  const ending = stored.includes('\r\n') ? '\r\n' : '\n';
  const lines = change(stored.slice(mark.length).split(ending));
  return lines && mark + lines.join(ending);
}

function applyHunk(
  hunk: Hunk,
  path: string,
  lines: string[],
  errorLines: number[],
  isExact: boolean,
): string[] | undefined {
  const { removed, added, above } = hunk;
  if (removed.length === 0) {
    const fresh = added.map((line) => (IMPORT.test(line) ? rerooted(line, hunk.path, path) : line));
    if (fresh.every((line) => lines.some((own) => own.trim() === line.trim()))) return undefined;
    const isImport = fresh.every((line) => IMPORT.test(line) || !line.trim());
    const anchors = lines.flatMap((line, index) =>
      above?.trim() && line.trim() === above.trim() ? index + 1 : [],
    );
    const top = lines.findIndex(
      (line) => !/^(#!|['"]use \w+['"]|\/\/\/|package |from __future__)/.test(line),
    );
    const at =
      anchors.length === 1 ? anchors[0] : isImport || !above ? top : errorLines[0] && errorLines[0] - 1;
    return at === undefined ? undefined : lines.toSpliced(at, 0, ...fresh);
  }
  const mayCarryOver = removed.length === 1 && added.length === 1 && !isExact;
  if (mayCarryOver) {
    const edited = lines.map(
      (line, index) => (errorLines.includes(index + 1) && replaceCore(hunk, line, 0)) || line,
    );
    if (edited.some((line, index) => line !== lines[index])) return edited;
  }
  const starts = lines.flatMap((_, index) =>
    removed.every((line, offset) => lines[index + offset]?.trim() === line.trim()) ? index : [],
  );
  const [start] = starts.toSorted(
    (a, b) => Math.abs(a - (errorLines[0] ?? 0)) - Math.abs(b - (errorLines[0] ?? 0)),
  );
  if (start !== undefined && (starts.length === 1 || errorLines.length > 0)) {
    const [old, current] = [removed[0], lines[start]].map((line) => /^\s*/.exec(line ?? '')?.[0] ?? '');
    return lines.toSpliced(
      start,
      removed.length,
      ...added.map((line) =>
        old !== undefined && line.startsWith(old) ? current + line.slice(old.length) : line,
      ),
    );
  }
  // Away from the error's own line, the edit needs some of its surroundings, and exactly one place.
  const edited = mayCarryOver ? lines.map((line) => replaceCore(hunk, line, 2)) : [];
  return edited.filter(Boolean).length === 1
    ? edited.map((line, index) => line ?? lines[index] ?? '')
    : undefined;
}

/** Makes the least change of a hunk in another line, at the place whose surroundings are most like the hunk's. */
function replaceCore(hunk: Hunk, line: string, leastContext: number): string | undefined {
  const { left, from, to, right } = coreOf(hunk);
  const tokens = tokensOf(line);
  const agreeing = (own: string[], theirs: string[]) =>
    [...own, ''].findIndex((token, index) => token !== theirs[index]);
  const places = [...tokens, ''].flatMap((_, at) => {
    if (!from.every((token, offset) => tokens[at + offset] === token)) return [];
    const beside = [
      [left.findLast((token) => token.trim()), tokens.slice(0, at).findLast((token) => token.trim())],
      [right.find((token) => token.trim()), tokens.slice(at + from.length).find((token) => token.trim())],
    ];
    return {
      at,
      isBesideName: beside.some(
        ([own, theirs]) => own === theirs && (/\w/.test(own ?? '') || OPERATOR.test(`${own}${to.join('')}`)),
      ),
      context:
        agreeing(left.toReversed(), tokens.slice(0, at).reverse()) +
        agreeing(right, tokens.slice(at + from.length)),
    };
  });
  const isName = from.some((token) => /^[A-Za-z_$][\w$]{2,}$/.test(token));
  // Signs agree by chance. An insertion, or a sign that stands in the line twice, needs the name beside it.
  const [best, second] = places
    .filter(({ isBesideName }) => isName || isBesideName || (from.length > 0 && places.length === 1))
    .filter(({ context }) => context >= (from.length === 0 ? 1 : isName ? 0 : leastContext))
    .sort((a, b) => b.context - a.context);
  if (!best || (second?.context === best.context && !isName)) return undefined;
  // A name that is wrong once in a line is wrong each time.
  const all = isName ? places.filter(({ context }) => context >= Math.min(best.context, 2)) : [best];
  return all
    .sort((a, b) => b.at - a.at)
    .reduce((result, { at }) => result.toSpliced(at, from.length, ...to), tokens)
    .join('');
}

/** A relative import, for a file in another folder. */
function rerooted(line: string, from: string, to: string): string {
  return line.replace(/(?<=['"])\.\.?\/[^'"]*/, (specifier) => {
    const path = posix.relative(`/${posix.dirname(to)}`, posix.join(`/${posix.dirname(from)}`, specifier));
    return specifier.startsWith('./') && posix.dirname(from) !== posix.dirname(to) && path.startsWith('../..')
      ? specifier
      : path.replace(/^(?!\.\.)/, './');
  });
}
