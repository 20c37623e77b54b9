import { Scope, toPatterns } from '#core';
import type { Finding, FindingKind } from '#guard';

/** A glob allows everything in its files. A kind is allowed everywhere, or `in` some globs. */
export type Allow = string | { kind: FindingKind; in?: string[] };

export class Allowances {
  private readonly paths: Scope;
  private readonly kinds: { kind: FindingKind; scope?: Scope }[];

  /** Globs start at `folder`, a path of the tree. */
  constructor(allow: readonly Allow[], folder: string) {
    const scopeOf = (globs: string[]) => new Scope(toPatterns(folder, globs));
    this.paths = scopeOf(allow.filter((allowance) => typeof allowance === 'string'));
    this.kinds = allow
      .filter((allowance) => typeof allowance !== 'string')
      .map(({ kind, in: globs }) => ({ kind, scope: globs && scopeOf(globs) }));
  }

  coversAll(path: string): boolean {
    return this.paths.contains(path);
  }

  covers({ path, kind }: Pick<Finding, 'path' | 'kind'>): boolean {
    return (
      this.coversAll(path) ||
      this.kinds.some((allowed) => allowed.kind === kind && (allowed.scope?.contains(path) ?? true))
    );
  }
}
