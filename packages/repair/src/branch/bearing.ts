// The part of a branch's diff that bears on some errors.
import { dependenciesOf, diffTexts, type ErrorSite, isLockfile, ownerOf } from '#checks';
import type { GraphProject } from '#disk';
import type { Branch } from './branch';

const CHARACTERS = 8000;
const MOST_READ = 150;
const MOST_ERRORS = 50;
/** Names in quotes, the subject of "is not a function" and its like, and the words of a test's name. */
const NAMED = /['"`‘]([^'"`’\n]{2,200})['"`’]|([\w$.]+)\)? is not /g;

export interface Bearing {
  /** The most telling first. */
  paths: string[];
  diff: string;
}

export function findBearing(
  errors: readonly ErrorSite[],
  branch: Branch,
  graph: readonly GraphProject[],
): Bearing {
  const failing = new Set(errors.flatMap(({ project }) => project ?? []));
  const upstream = new Set(
    [...failing].flatMap((name) => dependenciesOf(graph, name).map((one) => one.name)),
  );
  const named = new Set(errors.map(({ path }) => path));
  const nearnessOf = (path: string) => {
    const owner = ownerOf(graph, path);
    if (named.has(path)) return 3;
    if (!owner || owner.folder === '') return 1;
    return failing.has(owner.name) || upstream.has(owner.name) ? 2 : 0;
  };
  const near = [...branch.paths]
    .filter((path) => !isLockfile(path) && !/\.(mdx?|png|svg|snap)$/.test(path))
    .map((path) => ({ path, nearness: nearnessOf(path) }))
    .filter(({ nearness }) => nearness > 0)
    .sort((a, b) => b.nearness - a.nearness)
    .slice(0, MOST_READ);

  const words = namesIn(errors.slice(0, MOST_ERRORS));
  const hunks = near.flatMap(({ path, nearness }) => {
    const { atBase, atStart } = branch.read(path);
    const [heading = '', ...own] = diffTexts(path, atBase, atStart).split(/^(?=@@ )/m);
    return own.map((text) => ({ path, heading, text, weight: nearness + 4 * countNames(text, words) }));
  });
  hunks.sort((a, b) => b.weight - a.weight);

  const chosen = new Map<string, string>();
  let room = CHARACTERS;
  for (const { path, heading, text } of hunks) {
    const shown = chosen.size === 0 && text.length > room ? `${text.slice(0, room)}\n(and more)\n` : text;
    if (chosen.size > 0 && shown.length > room) continue;
    room -= shown.length;
    chosen.set(path, (chosen.get(path) ?? heading) + shown);
  }
  return { paths: [...chosen.keys()], diff: [...chosen.values()].join('').trimEnd() };
}

function namesIn(errors: readonly ErrorSite[]): Set<string> {
  const phrases = errors.flatMap(({ message, test = '' }) => [
    test,
    ...Array.from(message.matchAll(NAMED), ([, quoted, subject]) => quoted ?? subject ?? ''),
  ]);
  return new Set(phrases.flatMap(wordsOf));
}

function countNames(hunk: string, names: ReadonlySet<string>): number {
  const changed = hunk.match(/^[+-].*/gm)?.join('\n') ?? '';
  return new Set(wordsOf(changed).filter((word) => names.has(word))).size;
}

function wordsOf(text: string): string[] {
  return text.match(/[A-Za-z_$][\w$]{2,}/g) ?? [];
}
