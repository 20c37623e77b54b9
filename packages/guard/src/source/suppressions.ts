// Comments that silence a tool.
import { groupBy } from '#disk';
import { isStatement } from '#syntax';
import type { Change, Side } from '../edit/change';
import { isProse, isSnapshot, isTestFile } from '../edit/files';
import { linesOf, listWords, subtract, takeFirst } from '../edit/lines';
import { isComponent } from '../edit/parse';
import type { Suspicion } from '../finding';

const SUPPRESSION =
  /@ts-(?:ignore|nocheck|expect-error)|@vue-(?:ignore|skip|expect-error)|@(?:strict|check)\w+ false|svelte-ignore|(?:es|ox|style|ts)lint[-:]disable[\w-]*|\/\* ?eslint [\w@]|\/\* ?(?:globals?|exported|eslint-env)(?= [\w$]+(?: ?[:,]| ?\*\/))|(?:biome|prettier|deno-lint)-ignore(?:-all|-start)?|(?:istanbul|[cv]8|node:coverage) (?:ignore|disable)|# ?(?:(?:ruff|flake8): ?)?noqa|# ?(?:type|pyright|mypy): ?(?:ignore|basic|disable)|# ?pylint: ?disable|# ?fmt: ?(?:off|skip)|pragma: no cover|\/\/ ?nolint|#!?\[allow\(|@SuppressWarnings|rubocop:disable/i;
/** These hold until a comment ends them, or to the end of the file. */
const OF_REGION = /disable$|nocheck|-all$|-start$|^\/\*|false$/;
const REGION_END = /lint[-:]enable|-ignore-end/;
const COMMENT = /\/\*.*?(?:\*\/|$)|<!--.*?(?:-->|$)|(?<!:)\/\/.*|(?:^|\s)#.*|^(?:\*|@Suppress).*/g;
const LONGEST_COMMENT = 20;
const OF_TYPESCRIPT = /^@(ts|vue)-(ignore|expect)/;

interface Mark {
  word: string;
  line: number;
  /** What follows the word, such as the names of rules. */
  scope: string;
  /** The lines that it silences, as their words. */
  targets: string[];
  isOfRegion: boolean;
}

export function findSuppressions(change: Change): Suspicion[] {
  const { path, diff, before } = change;
  if (isProse(path) || isSnapshot(path) || !SUPPRESSION.test(change.after ?? '')) return [];
  const lines = linesOf(change.after);
  const [oldLines, newLines] = [linesOf(before).map(squash).filter(Boolean), lines.map(squash)];
  const newCode = new Set(newLines);
  // New code may repeat a line of the old.
  const repeated = new Set(subtract(newLines, oldLines));
  const oldCode = new Set(oldLines.filter((line) => diff.isRepair || !repeated.has(line)));
  const oldMarks = listMarks(change, 'before');
  const silenced = new Set(oldMarks.flatMap(({ targets }) => targets));
  const isOnOldCode = ({ targets }: Mark) => targets.some((target) => oldCode.has(target));
  const marks = listMarks(change, 'after');
  // An edit to a silenced line may make it the twin of another, which is still in plain sight.
  const newTargets = marks.flatMap(({ targets }) => targets);
  const isEdited = subtract([...silenced], newTargets).length > 0;
  const inSight = isEdited ? subtract(newLines, newTargets) : [];
  const outOfSight = new Set(subtract(oldLines, inSight));
  const reachesMore = ({ targets }: Mark) =>
    targets.some((target) => oldCode.has(target) && outOfSight.has(target) && !silenced.has(target));

  const getKey = ({ word, scope, targets, isOfRegion }: Mark) =>
    `${word} ${scope} ${isOfRegion || targets[0]}`;
  const waiting = groupBy(oldMarks, getKey);
  const changed = marks.filter((mark) => reachesMore(mark) || !waiting.get(getKey(mark))?.pop());
  const lost = [...waiting.values()].flat();
  const take = (mark: Mark, fits: (old: Mark) => boolean) =>
    takeFirst(lost, (old) => isNoWider(mark, old) && fits(old));

  // One whose own line has been edited or laid out anew, or whose rule has been renamed, is still the same.
  const isStillThere = (mark: Mark) => {
    const isSameScope = (old: Mark) => !mark.isOfRegion && old.scope === mark.scope;
    if (reachesMore(mark))
      return take(
        mark,
        (old) => isSameScope(old) && listStatementLines(change, mark).includes(String(old.targets[0])),
      );
    const cameWithCode =
      !isOnOldCode(mark) && change.added.has(mark.line) && diff.removes(String(lines[mark.line - 1]));
    const hasLostTarget = ({ targets: [target] }: Mark) =>
      target === mark.targets[0] || !newCode.has(String(target));
    return take(mark, (old) => mark.isOfRegion || hasLostTarget(old)) || cameWithCode;
  };
  const added = changed.filter((mark) => !isStillThere(mark) && (diff.isRepair || isOnOldCode(mark)));
  return added.map((mark) => {
    // One that has left its place may have been at the wrong one. A test may pass a wrong type on purpose.
    const hasMoved = !mark.isOfRegion && take(mark, (old) => old.scope === mark.scope);
    const mayBeMeant = hasMoved || (mark.word === '@ts-expect-error' && isTestFile(change));
    const reason = `silences an error with a new "${mark.word}"`;
    return { kind: 'suppression', weight: mayBeMeant ? 'doubtful' : 'shortcut', line: mark.line, reason };
  });
}

/** A formatter may break a statement over lines, and so part a comment from the line that it is for. */
function listStatementLines(change: Change, { line }: Mark): string[] {
  const source = change.parse('after');
  const statement = source?.leafAt(source.offsetAt(line) ?? 0).ancestors.find(isStatement);
  if (!source || !statement) return [];
  return linesOf(change.after)
    .slice(statement.line - 1, source.lineAt(statement.end))
    .map(squash);
}

function isNoWider(mark: Mark, old: Mark): boolean {
  if (OF_TYPESCRIPT.test(mark.word)) return OF_TYPESCRIPT.test(old.word);
  const countRules = ({ scope }: Mark) => (/\w/.test(scope) ? scope.split(',').length : Infinity);
  const toolOf = ({ word }: Mark) => word.replace(/(-next)?-line$/, '');
  return (
    toolOf(mark) === toolOf(old) &&
    (old.isOfRegion || !mark.isOfRegion) &&
    countRules(mark) <= countRules(old)
  );
}

function listMarks(change: Change, side: Side): Mark[] {
  const { path, [side]: text = '' } = change;
  if (!SUPPRESSION.test(text)) return [];
  // In a string it silences nothing.
  const comments =
    change.isReadable(side) && !isComponent(path) ? change.parse(side)?.root.findAll('comment') : undefined;
  const commented =
    comments &&
    new Set(comments.flatMap((node) => node.text.split('\n').map((_, index) => node.line + index)));
  const lines = linesOf(text);
  const code = lines.map(squash);
  const ends = lines.flatMap((line, index) => (REGION_END.test(line) ? index : []));
  return lines.flatMap((line, index) => {
    const match = commented?.has(index + 1) === false ? null : SUPPRESSION.exec(line);
    if (!match) return [];
    const word = match[0].toLowerCase();
    const scope = line
      .slice(match.index + match[0].length)
      .replace(/ -- .*|\*\/.*|-->.*/, '')
      .trim();
    const isOfRegion = OF_REGION.test(word);
    const place = { word, line: index + 1, scope, isOfRegion };
    if (!isOfRegion && code[index]) return { ...place, targets: [code[index]] };
    const end = isOfRegion ? ends.find((later) => later > index) : index + LONGEST_COMMENT;
    const below = code.slice(index, end).filter(Boolean);
    return { ...place, targets: isOfRegion ? below : below.slice(0, 1) };
  });
}

/** A line's words, without its comments. */
function squash(line: string): string {
  return listWords(line.replace(COMMENT, '')).join(' ');
}
