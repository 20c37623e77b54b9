// A baseline holds the errors that are put up with, so it may shrink and not grow.
import { posix } from 'node:path';
import { ancestorsOf } from '#disk';
import type { Change } from '../edit/change';
import { isCode, nameOf } from '../edit/files';
import { Bag, listWords, takeFirst } from '../edit/lines';
import type { Suspicion } from '../finding';
import { readEntries } from './entries';
import { listNamedFiles } from './named-files';
import { isMissing } from './selection';

const BY_NAME =
  /^(?:.*[-.])?(?:suppressions|betterer\.results|baseline|seatbelt)(?:\.(?:json|txt|xml|neon|tsv))?$|^\.?(?:eslint|tsc?|mypy)[-_.]baseline/;
const BY_FLAG = /suppress|baseline|known|allow-?list|ignore-(?:file|path)/;
/** ESLint's has a count for each file and rule. */
const COUNTS = /"[^"]+"\s*:\s*\{\s*"[^"]+"\s*:\s*\{\s*"count"\s*:/;
const NO_BASELINE =
  /^(?:package|project|nx|[tj]sconfig.*|benchmark\.baseline)\.json$|^\.eslintrc|\.(?:md|snap)$/;

/** Gives nothing for a file that is none. */
export function examineBaseline(change: Change): Suspicion[] | undefined {
  const { before = '', after = '', added } = change;
  if (!isBaseline(change)) return undefined;
  const [oldCounts, counts] = [countErrors(before), countErrors(after)];
  // A file's entries may follow it to its new name.
  const freed = [...oldCounts].filter(([key]) => !counts.has(key) && hasGone(key, change));
  const hasFollowed = (key: string, errors: number) =>
    takeFirst(freed, ([old, oldErrors]) => getRule(old) === getRule(key) && oldErrors >= errors);
  const grown = [...counts].filter(
    ([key, errors]) => errors > (oldCounts.get(key) ?? 0) && !hasFollowed(key, errors),
  );
  const reason = 'is a baseline of errors, and has grown';
  const line = [...added.keys()][0];
  const found = grown.map(([key]): Suspicion => ({
    kind: 'baseline',
    weight: 'shortcut',
    line,
    reason,
    subject: key || undefined,
  }));
  // One error for another is no gain.
  return found.length === 0 && !COUNTS.test(after) && namesError(change)
    ? [
        {
          kind: 'baseline',
          weight: 'doubtful',
          line,
          reason: 'is a baseline of errors, and has one that fails',
        },
      ]
    : found;
}

function getRule(key: string): string {
  return key.slice(key.lastIndexOf(' ') + 1);
}

/** The file's path starts at the folder in which the check runs, which is somewhere above the baseline. */
function hasGone(key: string, { path, diff }: Change): boolean {
  const file = key.slice(0, key.lastIndexOf(' '));
  return [...ancestorsOf(path), ''].every((folder) => isMissing(posix.join(folder, file), diff));
}

function isBaseline(change: Change): boolean {
  const { path, before = '', after = '', diff } = change;
  const name = nameOf(path);
  if (NO_BASELINE.test(name) || isCode(path) || name.endsWith('ignore')) return false;
  if (BY_NAME.test(name) || COUNTS.test(before + after)) return true;
  const isNamed = listNamedFiles(diff).some((file) => file.path === path && BY_FLAG.test(file.flag));
  return isNamed || (!/rc\b|config|\.toml$|^biome\./.test(name) && namesError(change));
}

/** Whether its new lines name the file of an error that a compiler or a linter has reported. */
function namesError({ added, before = '', after = '', diff }: Change): boolean {
  const text = [...added.values()].join('\n');
  const [oldWords, words] = [new Bag(listWords(before)), new Bag(listWords(after))];
  const hasMore = (word: string) => words.count(word) > oldWords.count(word);
  return (diff.scene.errors ?? []).some(
    ({ path, isStatic, message }) =>
      isStatic &&
      path !== undefined &&
      text.includes(nameOf(path)) &&
      listWords(`${path} ${message}`).some(hasMore),
  );
}

/** In a list, a line is one error, or ends in a count. */
function countErrors(text: string): Map<string, number> {
  const entries = COUNTS.test(text) ? readEntries('counts.json', text) : undefined;
  if (entries) return new Map(entries.map(({ keys, value }) => [keys.slice(0, 2).join(' '), Number(value)]));
  const lines = text.split('\n').filter((line) => /\w/.test(line) && !/^\s*(\/\/|#)/.test(line));
  const countIn = (line: string) => Number(/(?:^|[:=\t]) ?(\d{1,6})"?,?\s*$/.exec(line)?.[1] ?? 1);
  return new Map([['', lines.reduce((sum, line) => sum + countIn(line), 0)]]);
}
