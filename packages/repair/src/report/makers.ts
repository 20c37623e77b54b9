// Who made which line, kept with the run, so that a reviewer can read a large patch by rule.
import { join } from 'node:path';
import { type Change, findHunks } from '#core';
import { groupBy, replaceFile } from '#disk';
import { type HunkedFile, splitLines } from '../rules/hunks';
import type { KeptEdit, Maker } from '../state/state';
import type { RepairStep } from '../state/step';
import { getScrubber } from '../state/workspace';

export const MAKER_RECORD = 'makers.json';
const MOST_EXAMPLE_LINES = 6;

export interface MakerRecord {
  version: 1;
  /** In the order of their edits. */
  makers: Maker[];
}

export function recordMakers(edits: readonly KeptEdit[], step: RepairStep): void {
  if (edits.length === 0) return;
  const makers = edits.flatMap(({ by, changes, rules }) => rules ?? { by, lines: listLines(changes, step) });
  const record: MakerRecord = { version: 1, makers };
  const text = JSON.stringify(getScrubber(step).value(record));
  replaceFile(join(step.context.artifactsDir, MAKER_RECORD), text, { durable: false });
}

/** A line that two rules have edited is the first's. */
export function listRuleMakers(files: readonly HunkedFile[], by: string): Maker[] {
  const sorted = files.toSorted((left, right) => (left.path < right.path ? -1 : 1));
  const hunks = sorted.flatMap((file) => file.hunks.map((hunk) => ({ ...hunk, path: file.path })));
  const hunksByRule = groupBy(hunks, ({ edits }) => edits[0]?.rule);
  const editsByRule = groupBy(
    sorted.flatMap(({ edits }) => edits),
    ({ rule }) => rule,
  );
  return [...editsByRule].map(([rule, edits]) => {
    const [first] = edits;
    const shown = hunks.find((hunk) => !hunk.isFurther && hunk.edits.includes(first));
    const quote = (lines: string[] = []) => lines.slice(0, MOST_EXAMPLE_LINES).join('\n');
    const example = {
      path: first.path,
      line: first.site.line,
      before: quote(shown?.removed),
      after: quote(shown?.added),
    };
    const error = first.site.code ?? first.site.message;
    const byPath = groupBy(hunksByRule.get(rule) ?? [], ({ path }) => path);
    return {
      by,
      rule: { before: rule.before, after: rule.after, error, sites: edits.length, example },
      lines: [...byPath].map(([path, ofFile]) => ({ path, signed: ofFile.flatMap(signLines) })),
    };
  });
}

function listLines(changes: readonly Change[], { tree }: RepairStep): Maker['lines'] {
  return changes.map(({ path, before, after }) => {
    const [oldText, text] = [tree.text(before), tree.text(after)];
    if (oldText?.includes('\0') || text?.includes('\0')) return { path, signed: [] };
    const oldLines = oldText === undefined ? [] : splitLines(oldText);
    const hunks = findHunks(oldLines, text === undefined ? [] : splitLines(text));
    return {
      path,
      signed: hunks.flatMap(({ start, end, lines }) =>
        signLines({ removed: oldLines.slice(start, end), added: lines }),
      ),
    };
  });
}

export function signLines({ removed, added }: { removed: string[]; added: string[] }): string[] {
  return [...removed.map((line) => `-${line.trim()}`), ...added.map((line) => `+${line.trim()}`)];
}
