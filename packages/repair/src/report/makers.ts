// Who made which line, kept with the run, so that a reviewer can read a large patch by rule.
import { type ErrorSite, isLockfile } from '#checks';
import { type Change, findHunks } from '#core';
import { groupBy } from '#disk';
import type { SiteEdit } from '../rules/apply';
import type { HunkedFile } from '../rules/hunks';
import { getCauseKey } from '../state/causes';
import type { KeptEdit, Maker } from '../state/state';
import type { RepairStep } from '../state/step';
import { toTreePath } from '../state/workspace';

const MOST_EXAMPLE_LINES = 6;

interface SignedHunk {
  path: string;
  /** Of the old text, counted from 1. */
  line: number;
  signed: string[];
}

export function listMakers(edit: KeptEdit, step: RepairStep): Maker[] {
  const makers = edit.rules ? addFinishing(edit.rules, edit, step) : splitByCause(edit, step);
  return makers.map((maker) => ({ ...maker, grade: edit.grade }));
}

/** A hunk is for the nearest error of its file. In a file with none, it is for the one cause that no hunk is near to. */
function splitByCause({ by, changes, mended }: KeptEdit, step: RepairStep): Maker[] {
  const errorsByPath = groupBy(mended, ({ path }) => path && toTreePath(path, step));
  const hunks = changes
    .flatMap((change) => listSignedHunks(change, step))
    .map((hunk) => {
      const measure = ({ line = 1 }: ErrorSite) => Math.abs(line - hunk.line);
      const nearest = errorsByPath
        .get(hunk.path)
        ?.reduce((best, error) => (measure(error) < measure(best) ? error : best));
      return { ...hunk, cause: nearest && getCauseKey(nearest) };
    });
  const causes = [...new Set(mended.map(getCauseKey))];
  const placed = new Set(hunks.map(({ cause }) => cause));
  const [only, rival] = causes.length > 1 ? causes.filter((cause) => !placed.has(cause)) : causes;
  const elsewhere = rival === undefined ? only : undefined;
  return [...groupBy(hunks, ({ cause }) => cause ?? elsewhere)].map(([cause, ofCause]) => ({
    by,
    cause,
    edits: ofCause.filter(({ path }) => !isLockfile(path)).length,
    lines: ofCause.map(({ path, signed }) => ({ path, signed })),
  }));
}

/** What the formatter, an install or a sync has added goes to the maker of the line, or else to one of its file. */
function addFinishing(
  given: readonly Maker[],
  { changes, unfinished = changes }: KeptEdit,
  step: RepairStep,
): Maker[] {
  const makers = given.map((maker) => ({ ...maker, lines: [...maker.lines] }));
  const claims = groupBy(
    makers.flatMap((maker) => maker.lines.map((lines) => ({ ...lines, maker }))),
    ({ path }) => path,
  );
  const entries = new Map(unfinished.map(({ path, after }) => [path, after]));
  const added = changes.flatMap((change) =>
    listSignedHunks({ ...change, before: entries.get(change.path) ?? change.before }, step),
  );
  for (const { path, signed } of added) {
    const rewritten = signed.filter((line) => line.startsWith('-')).map((line) => `+${line.slice(1)}`);
    const ofFile = claims.get(path);
    const claim =
      ofFile?.find((lines) => rewritten.some((line) => lines.signed.includes(line))) ?? ofFile?.[0];
    (claim?.maker ?? makers[0])?.lines.push({ path, signed });
  }
  return makers;
}

/** A line that two rules have edited is the first's. */
export function listRuleMakers(files: readonly HunkedFile[], by: string): Maker[] {
  const sorted = files.toSorted((left, right) => (left.path < right.path ? -1 : 1));
  const hunks = sorted.flatMap((file) => file.hunks.map((hunk) => ({ ...hunk, path: file.path })));
  // One rule may serve several causes.
  const ranks = new Map(
    [...new Set(sorted.flatMap(({ edits }) => edits.map(({ rule }) => rule)))].map((rule, rank) => [
      rule,
      rank,
    ]),
  );
  const getKey = ({ rule, site }: SiteEdit) => `${ranks.get(rule)} ${getCauseKey(site)}`;
  const hunksByKey = groupBy(hunks, ({ edits: [first] }) => first && getKey(first));
  const editsByKey = groupBy(
    sorted.flatMap(({ edits }) => edits),
    getKey,
  );
  return [...editsByKey].map(([key, edits]) => {
    const [first] = edits;
    const { rule } = first;
    const shown = hunks.find((hunk) => !hunk.isFurther && hunk.edits.includes(first));
    const quote = (lines: string[] = []) => lines.slice(0, MOST_EXAMPLE_LINES).join('\n');
    const example = {
      path: first.path,
      line: first.site.line,
      before: quote(shown?.removed),
      after: quote(shown?.added),
    };
    const error = first.site.code ?? first.site.message;
    const byPath = groupBy(hunksByKey.get(key) ?? [], ({ path }) => path);
    return {
      by,
      cause: getCauseKey(first.site),
      edits: edits.length,
      rule: { before: rule.before, after: rule.after, error, sites: edits.length, example },
      lines: [...byPath].map(([path, ofFile]) => ({ path, signed: ofFile.flatMap(signLines) })),
    };
  });
}

function listSignedHunks({ path, before, after }: Change, { tree }: RepairStep): SignedHunk[] {
  if (before?.hash === after?.hash) return [];
  const [oldText, text] = [tree.text(before), tree.text(after)];
  if (oldText?.includes('\0') || text?.includes('\0')) return [{ path, line: 1, signed: [] }];
  // A line whose ending alone has changed is in the diff too.
  const oldLines = oldText?.split('\n') ?? [];
  return findHunks(oldLines, text?.split('\n') ?? []).map(({ start, end, lines }) => ({
    path,
    line: start + 1,
    signed: signLines({ removed: oldLines.slice(start, end), added: lines }),
  }));
}

export function signLines({ removed, added }: { removed: string[]; added: string[] }): string[] {
  return [...removed.map((line) => `-${line.trim()}`), ...added.map((line) => `+${line.trim()}`)];
}
