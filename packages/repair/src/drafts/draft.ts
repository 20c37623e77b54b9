// A draft is an edit that a rule has made by analogy, or that follows from what only looks like a refactoring.
// Passing checks say nothing of it: it stays only once it has been read.
import { posix } from 'node:path';
import { type Change, findHunks, type SnapshotId, type TaskTree } from '#core';
import { groupBy } from '#disk';
import { isSameEdit, toMeaning } from '#rules';
import { type HunkedFile, splitLines } from '../rules/hunks';
import { getCauseKey } from '../state/causes';
import type { Draft } from '../state/state';

/** Of more than this many, a reader gets a spread. */
const MOST_DUE = 300;

/** The drafts of a refactoring stand or fall together, as those of a rule do. Their rule has this code, and the change's title. */
export const REFACTORING = 'refactoring';

/** A draft at its lines in a later text, counted from 0. */
export interface Located {
  draft: Draft;
  start: number;
  end: number;
  lines: string[];
}

export function listDrafts(files: readonly HunkedFile[], changes: readonly Change[]): Draft[] {
  const entries = new Map(changes.map(({ path, after }) => [path, after]));
  return files.flatMap((file) =>
    file.hunks.map(({ start, removed, added, edits, isFurther }) => ({
      path: file.path,
      entry: entries.get(file.path),
      start,
      end: start + added.length,
      removed,
      written: edits
        .flatMap(({ to, further }) => (isFurther ? further : [to]))
        .map((span) => file.text.slice(span.start, span.end)),
      isFurther,
      rules: [...new Set(edits.map(({ rule }) => rule))].map(({ code, before, after }) => ({
        code,
        before,
        after,
      })),
      causes: [...new Set(edits.map(({ site }) => getCauseKey(site)))],
      message: edits[0]?.site.message ?? '',
      status: 'due' as const,
    })),
  );
}

/** Settles which drafts a reader is shown. Their types show in their errors' messages. */
export function spreadDrafts(drafts: readonly Draft[]): Draft[] {
  const open = drafts.filter(({ status }) => status === 'due' || status === 'unlisted');
  const aspects = [
    () => '',
    ({ path }: Draft) => posix.dirname(path),
    ({ message }: Draft) => message,
    ({ removed }: Draft) => toMeaning(removed.join()).replace(/[\w$]+/g, 'x'),
    ({ removed }: Draft) => toMeaning(removed.join()),
  ];
  const firsts = aspects.map((getAspect) => {
    const groups = groupBy(open, (draft) => JSON.stringify([draft.rules, getAspect(draft)]));
    return thinOut([...groups.values()].map(([first]) => first));
  });
  const inTurn = Array.from({ length: MOST_DUE }, (_, rank) =>
    firsts.flatMap((drafted) => drafted[rank] ?? []),
  ).flat();
  const due = new Set([...new Set([...inTurn, ...thinOut(open), ...open])].slice(0, MOST_DUE));
  return drafts.map((draft) => {
    if (draft.status === 'suspect' || draft.status === 'rejected') return draft;
    return { ...draft, status: due.has(draft) ? 'due' : 'unlisted' };
  });
}

/** No sample vouches for the drafts of a rule that an example has refuted. */
export function doubtUnlisted(drafts: readonly Draft[], refuted: Draft['rules']): Draft[] {
  return drafts.map((draft) =>
    draft.status === 'unlisted' && isByAny(draft, refuted) ? { ...draft, status: 'suspect' } : draft,
  );
}

export function listRules(drafts: readonly Draft[]): Draft['rules'] {
  const rules = drafts.flatMap((draft) => draft.rules);
  return [...new Map(rules.map((rule) => [JSON.stringify(rule), rule])).values()];
}

export function isByAny(draft: Draft, rules: Draft['rules']): boolean {
  return draft.rules.some((rule) => rules.some((known) => isSameEdit(known, rule)));
}

/** Later edits and saves move a draft, and a formatter may have rewritten it. */
export function locateDrafts(
  drafts: readonly Draft[],
  getEntry: (path: string) => ReturnType<TaskTree['entryAt']>,
  tree: TaskTree,
): Located[] {
  return [...groupBy(drafts, ({ path, entry }) => `${entry?.hash} ${path}`).values()].flatMap((ofText) => {
    const [{ path, entry }] = ofText;
    const lines = splitLines(tree.text(getEntry(path)));
    const hunks = findHunks(splitLines(tree.text(entry)), lines);
    const follow = (line: number, edge: 'start' | 'end') => {
      let growth = 0;
      for (const hunk of hunks) {
        if (hunk.end > line && hunk.start < line)
          return hunk.start + growth + (edge === 'end' ? hunk.lines.length : 0);
        if (hunk.end > line || (edge === 'end' && hunk.start === line)) break;
        growth += hunk.lines.length - (hunk.end - hunk.start);
      }
      return line + growth;
    };
    return ofText.map((draft) => {
      const [start, end] = [follow(draft.start, 'start'), follow(draft.end, 'end')];
      return { draft, start, end: Math.max(start, end), lines: lines.slice(start, end) };
    });
  });
}

export function locateAt(drafts: readonly Draft[], mark: SnapshotId, tree: TaskTree): Located[] {
  return locateDrafts(drafts, (path) => tree.entryAt(mark, path), tree);
}

/** Evenly, so that the last folders have their turn too. */
function thinOut(drafts: Draft[]): Draft[] {
  const stride = Math.ceil((drafts.length * 4) / MOST_DUE);
  return drafts.filter((_, index) => index % stride === 0);
}
