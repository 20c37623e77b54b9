import { posix } from 'node:path';
import { editBehindBom, lineEndingOf, withoutBom } from '#disk';
import { isRuleSite } from '#rules';
import { codeFamilyOf } from '#syntax';
import type { StoredInstinct } from '../instincts/library';
import { blockIn } from '../instincts/markdown';
import { type Hunk, parseHunks } from '../lesson/hunks';
import { IMPORT, sitesOf } from '../lesson/relevance';
import type { Problem } from '../record/observation';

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
  { action, fields, isUndone, approved }: StoredInstinct,
  problem: Problem,
  related: readonly string[],
  read: Read,
): Map<string, string> | undefined {
  const hunks = parseHunks(blockIn(action, 'diff') ?? '');
  if (hunks.length === 0 || hunks.some(({ added }) => added.join().includes('[REDACTED]'))) return undefined;
  if (isUndone && !approved) return undefined;
  const sites = sitesOf(problem);
  const failing = [...new Set(sites.flatMap(({ file }) => file ?? []))];
  const files = new Map<string, string>();
  // At an error in their languages, rules alone carry an edit over. They know when to abstain.
  const isForRules = ({ path }: Hunk) =>
    path === fields.error_file && codeFamilyOf(path) && sites.some(isRuleSite);
  if (hunks.some(isForRules)) return undefined;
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
        : text && inStyleOf(text, (plain) => applyHunk(hunk, path, plain, atError ? lines : []));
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
  const ending = lineEndingOf(stored);
  const lines = change(withoutBom(stored).split(ending));
  return lines && editBehindBom(stored, () => lines.join(ending));
}

function applyHunk(hunk: Hunk, path: string, lines: string[], errorLines: number[]): string[] | undefined {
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
  return undefined;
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
