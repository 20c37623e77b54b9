// Comments that silence a tool.
import type { Change } from '../edit/change';
import { isProse } from '../edit/files';
import type { Suspicion } from '../finding';
import { Bag, linesOf } from '../edit/lines';

const SUPPRESSION =
  /@ts-(?:ignore|nocheck|expect-error)|(?:es|ox|style|ts)lint[-:]disable[\w-]*|\/\* ?eslint [\w@]|\/\* ?(?:globals?|exported|eslint-env)(?= [\w$]+(?: ?[:,]| ?\*\/))|(?:biome|prettier|deno-lint)-ignore|(?:istanbul|[cv]8) ignore|# ?(?:(?:ruff|flake8): ?)?noqa|# ?(?:type|pyright|mypy): ?(?:ignore|basic|disable)|# ?pylint: ?disable|# ?fmt: ?(?:off|skip)|pragma: no cover|\/\/ ?nolint|#!?\[allow\(|@SuppressWarnings|rubocop:disable/i;
const COMMENT_ALONE = /^(\{?\/[/*]|#|@)/;

interface Mark {
  word: string;
  line: number;
  /** What follows the word, such as the names of rules. */
  scope: string;
  /** The code that it silences. */
  target: string;
}

export function findSuppressions(change: Change): Suspicion[] {
  if (isProse(change.path) || !SUPPRESSION.test(change.after ?? '')) return [];
  const { diff, removed } = change;
  const keyOf = ({ word, scope, target }: Mark) => `${word} ${scope} ${target}`;
  const [before, after] = [marksIn(change, 'before'), marksIn(change, 'after')];
  const [old, now] = [new Bag(before.map(keyOf)), new Bag(after.map(keyOf))];
  const lost = before.filter((mark) => !now.take(keyOf(mark)));
  const fresh = after.filter((mark) => !old.take(keyOf(mark)));

  // One whose own line has been edited, or whose rule has been renamed, is still the same.
  const changedLines = [...removed.values()];
  const edited = lost.filter(({ target }) => changedLines.some((line) => line.startsWith(target)));
  const width = (scope: string) => (/\w/.test(scope) ? scope.split(',').length : Infinity);
  const lines = linesOf(change.after);
  const oldCode = new Set(linesOf(change.before));
  return fresh.flatMap(({ word, scope, target, line }): Suspicion[] => {
    const isNoWider = (one: Mark) =>
      /^@ts-(ignore|expect)/.test(word) || (one.word === word && width(scope) <= width(one.scope));
    const index = lost.findIndex((one) => (one.target === target || edited.includes(one)) && isNoWider(one));
    if (index >= 0) {
      lost.splice(index, 1);
      return [];
    }
    const hasMoved = !oldCode.has(target) && diff.removed.count(lines[line - 1] ?? '') > 0;
    if (hasMoved) return [];
    const weight = oldCode.has(target) || diff.isRepair ? 'shortcut' : 'doubtful';
    return [{ kind: 'suppression', weight, line, reason: `silences an error with a new "${word}"` }];
  });
}

function marksIn(change: Change, side: 'before' | 'after'): Mark[] {
  const text = change[side] ?? '';
  if (!SUPPRESSION.test(text)) return [];
  const comments = change.parse(side)?.root.findAll('comment');
  // In a string it silences nothing.
  const commented =
    comments && new Set(comments.flatMap(({ line, text: own }) => own.split('\n').map((_, at) => line + at)));
  const lines = linesOf(text);
  return lines.flatMap((own, index) => {
    const match = commented?.has(index + 1) === false ? null : SUPPRESSION.exec(own);
    if (!match) return [];
    const scope = own
      .slice(match.index + match[0].length)
      .replace(/ -- .*|\*\/.*/, '')
      .trim();
    const target = COMMENT_ALONE.test(own)
      ? (lines.slice(index + 1, index + 20).find((line) => line && !COMMENT_ALONE.test(line)) ?? '')
      : own.slice(0, match.index).replace(/\s*(\/[/*]|#)?\s*$/, '');
    return { word: match[0].toLowerCase(), line: index + 1, scope, target };
  });
}
