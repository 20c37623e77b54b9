// The passages of a changelog or a migration guide that bear on some names.
import { coerce, gt, lte } from 'semver';
import type { Bump } from '../bumps';
import { mentions } from './names';

const CHARACTERS = 2500;
const PASSAGE_CHARACTERS = 700;
const OF_MIGRATION = /migrat|upgrad|breaking/i;

export function isGuide(path: string): boolean {
  return (
    /^(docs?\/(.*\/)?)?(change(log|s)|history|release|migrat|upgrad|breaking|readme)[^/]*?(\.(md|markdown|mdx|txt)|(?<=^[A-Z]+))$/i.test(
      path,
    ) && !/\.[cm]?[jt]sx?$|\.(json|map)$/.test(path)
  );
}

/** `files` are by path. */
export function findPassages(
  files: ReadonlyMap<string, string>,
  bump: Bump,
  names: readonly string[],
): string {
  const scored = [...files]
    .filter(([path]) => isGuide(path))
    .flatMap(([path, text]) => passagesOf(path, text, bump))
    .map((passage) => {
      const score = names.reduce(
        (sum, name, rank) => sum + (mentions(passage.text, name) ? 1 / (rank + 1) : 0),
        0,
      );
      return { ...passage, score: score * (OF_MIGRATION.test(passage.heading + passage.text) ? 2 : 1) };
    })
    .filter(({ score }) => score > 0)
    .sort((left, right) => right.score - left.score);

  let shown = '';
  for (const { heading, text } of scored) {
    const next = `[${heading}]\n${text.slice(0, PASSAGE_CHARACTERS)}\n\n`;
    if (shown.length + next.length > CHARACTERS) break;
    shown += next;
  }
  return shown.trimEnd();
}

/** Each paragraph and each item of a list, under the headings of the versions that the bump passes. */
function passagesOf(path: string, text: string, { from, to }: Bump): { heading: string; text: string }[] {
  const isReadme = /readme/i.test(path);
  const underlined = text.replaceAll('\r\n', '\n').replace(/^(\S.*)\n(?:===+|---+)$/gm, '## $1');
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
