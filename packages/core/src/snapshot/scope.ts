import { posix } from 'node:path';
import picomatch from 'picomatch';
import { ancestorsOf, isWithin, UsageError } from '#disk';

/** A literal path from the root of the tree, and what must match below it. */
export interface Pattern {
  base: string;
  glob?: string;
  negated?: boolean;
  /** The path alone, and not what is below it. */
  exact?: boolean;
}

/**
 * Reads globs that are relative to `folder`. The folder itself stays literal, so a project may be
 * called `[id]`.
 */
export function toPatterns(folder: string, globs: readonly string[]): Pattern[] {
  return globs.flatMap((text) => {
    const negated = text.startsWith('!') || undefined;
    const written = negated ? text.slice(1) : text;
    const { base, glob } = picomatch.scan(written, { unescape: true });
    const resolve = (path: string) => posix.join(folder, path).replace(/^\.(\/|$)|\/$/g, '');
    if (posix.isAbsolute(written) || isWithin('..', resolve(base))) {
      throw new UsageError(`"${text}" reaches outside the working tree. Give a relative path inside it.`);
    }
    const literal = { base: resolve(written), negated };
    return glob ? [{ base: resolve(base), glob: glob.replace(/\/$/, ''), negated }, literal] : [literal];
  });
}

/** A set of paths. A pattern that names a folder takes in all that is below it. */
export class Scope {
  private readonly literals = new Set<string>();
  private readonly exact = new Set<string>();
  private readonly aboveLiterals = new Set<string>();
  private readonly globs: { base: string; deep: boolean; matches: (path: string) => boolean }[] = [];
  private readonly excluded?: Scope;

  constructor(patterns: readonly Pattern[]) {
    for (const { base, glob, exact } of patterns.filter(({ negated }) => !negated)) {
      if (glob) {
        this.globs.push({
          base,
          deep: glob.includes('/') || glob.includes('**'),
          matches: picomatch(glob, { dot: true, flags: 's' }),
        });
      } else {
        (exact ? this.exact : this.literals).add(base);
      }
      for (const folder of [base, ...ancestorsOf(base)]) this.aboveLiterals.add(folder);
    }
    const negated = patterns.filter(({ negated }) => negated).map(({ base, glob }) => ({ base, glob }));
    if (negated.length > 0) this.excluded = new Scope(negated);
  }

  contains(path: string): boolean {
    const named = (candidate: string) =>
      this.literals.has(candidate) ||
      this.globs.some(
        ({ base, matches }) =>
          candidate !== base &&
          isWithin(base, candidate) &&
          matches(candidate.slice(base ? base.length + 1 : 0)),
      );
    return (
      (this.exact.has(path) || [path, ...ancestorsOf(path), ''].some(named)) && !this.excluded?.contains(path)
    );
  }

  /** Whether something below this folder may be in the scope. */
  leadsInto(folder: string): boolean {
    return (
      this.aboveLiterals.has(folder) || this.globs.some(({ base, deep }) => deep && isWithin(base, folder))
    );
  }
}
