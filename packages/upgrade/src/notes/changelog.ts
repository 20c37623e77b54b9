// The passages of a changelog or a migration guide that bear on some names.
import { coerce, gt, lte } from 'semver';
import { matchWord } from '#refactor';
import type { Bump } from '../packages/bumps';

const PASSAGE_CHARACTERS = 500;
const OF_MIGRATION = /migrat|upgrad|breaking/i;

export function isGuide(path: string): boolean {
  return (
    /^(docs?\/(.*\/)?)?(change(log|s)|history|release|migrat|upgrad|breaking|readme)[^/]*?(\.(md|markdown|mdx|txt)|(?<=^[A-Z]+))$/i.test(
      path,
    ) && !/\.[cm]?[jt]sx?$|\.(json|map)$/.test(path)
  );
}

interface Passage {
  heading: string;
  text: string;
}

/** `files` are by path. The most telling name comes first, and so does the best passage. */
export function findPassages(
  files: ReadonlyMap<string, string>,
  bump: Bump,
  names: readonly string[],
): Passage[] {
  const weigh = ({ heading, text }: Passage) => {
    const code = text.match(/`[^`]+`/g)?.join() ?? '';
    const weights = names.map(
      (name, rank) => (Number(matchWord(name).test(text)) + Number(matchWord(name).test(code))) / (rank + 1),
    );
    return weights.reduce((sum, weight) => sum + weight, 0) * (OF_MIGRATION.test(heading + text) ? 2 : 1);
  };
  return [...files]
    .filter(([path]) => isGuide(path))
    .flatMap(([path, text]) => passagesOf(path, text, bump))
    .map((passage) => ({ ...passage, weight: weigh(passage) }))
    .filter(({ weight }) => weight > 0)
    .sort((left, right) => right.weight - left.weight)
    .map(({ heading, text }) => ({ heading, text: cutAround(text, names) }));
}

/** Of a long passage, such as a table, only the lines that have a name. */
function cutAround(text: string, names: readonly string[]): string {
  const lines = text
    .split('\n')
    .filter((line) => text.length <= PASSAGE_CHARACTERS || names.some((name) => matchWord(name).test(line)));
  return lines.join('\n').slice(0, PASSAGE_CHARACTERS);
}

/** Each paragraph and each item of a list, under the headings of the versions that the bump passes. */
function passagesOf(path: string, text: string, { from, to }: Bump): Passage[] {
  const isReadme = /readme/i.test(path);
  const unlinked = text.replace(/ \(\[[#\w]+\]\(http\S*\)\)/g, '');
  const underlined = unlinked.replaceAll('\r\n', '\n').replace(/^(\S.*)\n(?:===+|---+)$/gm, '## $1');
  const outer: { depth: number; title: string }[] = [];
  return underlined.split(/^(?=#{1,6} )/m).flatMap((section) => {
    const [, marks = '', title = '', body = section] = /^(#+) (.*)\n?([^]*)/.exec(section) ?? [];
    while ((outer.at(-1)?.depth ?? -1) >= marks.length) outer.pop();
    outer.push({ depth: marks.length, title: title.replace(/\]\(.*?\)|[[\]]/g, '').slice(0, 80) });
    const titles = outer.map((level) => level.title).filter(Boolean);
    const version = titles.map((words) => /\d+\.\d+\.\d+/.exec(words)?.[0]).findLast(Boolean);
    const parsed = version ? coerce(version) : null;
    const isDue = parsed
      ? gt(parsed, from) && lte(parsed, coerce(to) ?? to)
      : !isReadme || OF_MIGRATION.test(titles.join());
    const heading = [path, ...titles.slice(-2)].join(' > ');
    // A block of code stays with the words before it.
    return isDue
      ? body.split(/\n\n+(?![\s`])|\n(?=[-*] )/).map((part) => ({ heading, text: part.trim() }))
      : [];
  });
}
