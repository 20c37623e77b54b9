import { distance } from 'fastest-levenshtein';

/** Something a person wrote is wrong. The message says what, where, and what to do. */
export class InputError extends Error {
  override name = 'InputError';
}

export type KeyPath = readonly PropertyKey[];

export interface InputProblem {
  path: KeyPath;
  message: string;
}

const MOST_LISTED = 12;

/** A sentence that offers the likeliest of the known names, or else lists them. It starts with a space. */
export function suggest(given: string, known: readonly string[]): string {
  const plain = (name: string) => name.toLowerCase().replace(/[-_ ]/g, '');
  const sorted = (name: string) => [...plain(name)].sort().join('');
  const gap = (name: string) =>
    Math.min(distance(plain(given), plain(name)), sorted(given) === sorted(name) ? 1 : Infinity);
  const [closest] = known.toSorted((a, b) => gap(a) - gap(b));
  if (closest === undefined) return '';
  if (gap(closest) <= Math.max(1, Math.floor(given.length / 3))) return ` Did you mean "${closest}"?`;
  return ` Choose from: ${known.slice(0, MOST_LISTED * 2).join(', ')}${known.length > MOST_LISTED * 2 ? ', ...' : '.'}`;
}

/** Throws if there are problems, one line each, in the order of the file. */
export function refuseProblems(
  file: { name: string; lineOf(path: KeyPath): number },
  problems: readonly InputProblem[],
) {
  if (problems.length === 0) return;
  const lines = problems
    .slice(0, MOST_LISTED)
    .map(({ path, message }) => ({ line: file.lineOf(path), message }))
    .sort((a, b) => a.line - b.line)
    .map(({ line, message }) => `${file.name}:${line}: ${message}`);
  if (problems.length > MOST_LISTED)
    lines.push(`${file.name}: and ${problems.length - MOST_LISTED} more problems.`);
  throw new InputError(lines.join('\n'));
}
