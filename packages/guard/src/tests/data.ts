// Snapshots and fixtures: what tests expect, kept outside their code.
import { parse, type ParseError } from 'jsonc-parser';
import type { Change } from '../edit/change';
import { isFixture, isSnapshot, nameOf } from '../edit/files';
import { indexLines } from '../edit/lines';
import type { Suspicion } from '../finding';
import { followsCode } from './following';

const ENTRY = /^exports\[`(?:\\[^]|[^`\\])*`\] = /gm;
const CHANGED: Suspicion = { kind: 'snapshot', weight: 'doubtful', reason: 'changes what a test expects' };

export function examineData(change: Change): Suspicion[] {
  const { path, before, after = '', diff } = change;
  if (before === undefined) return [];
  if (isSnapshot(path)) return examineSnapshots(change);
  const isRead = () => !!diff.scene.testsOf?.(path).some(({ text }) => text.includes(nameOf(path)));
  if (!diff.isRepair || nameOf(path) === 'package.json' || !(isFixture(path) || isRead())) return [];
  const withoutSigns = (text: string) =>
    text.replace(path.endsWith('.json') && !isJson(before) ? /[\s,]/g : /\s/g, '');
  return withoutSigns(before) === withoutSigns(after) ? [] : suspectRuns(change);
}

/** A file of snapshots may gain entries, and its heading may change. */
export function examineSnapshots(change: Change): Suspicion[] {
  const { path, before = '', after = '', diff } = change;
  const isKept = (old: string, text: string) =>
    followsCode(old.replaceAll('\r', '').trim(), text.replaceAll('\r', '').trim(), diff);
  const [oldEntries, entries] = [splitSnapshots(before), splitSnapshots(after)];
  if (oldEntries.size === 0) return isKept(before, after) ? [] : suspectRuns(change);

  const values = new Set([...entries.values()].map(({ value }) => value));
  const changed = [...oldEntries].flatMap(([title, old]): Suspicion[] => {
    const entry = entries.get(title);
    if (entry) return isKept(old.value, entry.value) ? [] : [{ ...CHANGED, line: entry.line }];
    // Its test may have been renamed. If the test has gone, that is a finding of its own.
    return diff.isRepair && !values.has(old.value) ? [{ ...CHANGED, oldLine: old.line }] : [];
  });
  const written = diff.scene.snapshots?.includes(path)
    ? [...entries].filter(([title]) => !oldEntries.has(title))
    : [];
  return [...changed, ...written.map(([, { line }]) => ({ ...CHANGED, line }))];
}

/** The entries of a snapshot file of Jest or Vitest, by their titles. */
function splitSnapshots(text: string): Map<string, { value: string; line: number }> {
  const lineAt = indexLines(text);
  const starts = [...text.matchAll(ENTRY)];
  return new Map(
    starts.map(({ 0: title, index }, position) => {
      const value = text.slice(index + title.length, starts[position + 1]?.index).trim();
      return [title, { value, line: lineAt(index) }];
    }),
  );
}

/** One for each run of added lines. */
function suspectRuns({ added }: Change): Suspicion[] {
  const starts = [...added.keys()].filter((line) => !added.has(line - 1));
  return starts.length > 0 ? starts.map((line) => ({ ...CHANGED, line })) : [CHANGED];
}

function isJson(text: string): boolean {
  const errors: ParseError[] = [];
  parse(text, errors);
  return errors.length === 0;
}
