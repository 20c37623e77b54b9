// What the checks have objected to so far. Some changes are carried through only then.
import { join } from 'node:path';
import type { ErrorSite } from '#checks';
import { groupBy, readIfThere } from '#disk';
import { listQuotedNames, listWords, type Refactoring } from '#refactor';
import { splitLines } from '../rules/hunks';

export class Complaints {
  /** Those that the errors quote, or that stand on their lines. */
  readonly names = new Set<string>();
  private readonly pathsByQuoted = new Map<string, Set<string | undefined>>();
  private readonly heard = new Set<string>();

  constructor(private readonly workspace: string) {}

  /** Says whether the errors quote a name that is new. */
  hear(errors: readonly ErrorSite[]): boolean {
    const fresh = errors.filter(({ id }) => !this.heard.has(id));
    const quoted = fresh.flatMap(({ path, message }) =>
      [...listQuotedNames(message)].map((name) => ({ name, path })),
    );
    const hasNew = quoted.some(({ name }) => !this.names.has(name));
    for (const { name, path } of quoted) {
      this.names.add(name);
      this.pathsByQuoted.set(name, (this.pathsByQuoted.get(name) ?? new Set()).add(path));
    }
    for (const [path, ofFile] of groupBy(fresh, (error) => error.path)) {
      const lines = splitLines(path && readIfThere(join(this.workspace, path)));
      for (const { id, line = 0 } of ofFile) {
        this.heard.add(id);
        for (const word of listWords(lines[line - 1] ?? '')) this.names.add(word);
      }
    }
    return hasNew;
  }

  /** A deprecated name still works. */
  mayWant({ isDeprecation, before }: Refactoring): boolean {
    return !isDeprecation || this.pathsByQuoted.has(before.name);
  }

  /** The same, once the files that use it are known. */
  wants({ isDeprecation, before }: Refactoring, paths: readonly string[]): boolean {
    return !isDeprecation || paths.some((path) => this.pathsByQuoted.get(before.name)?.has(path));
  }
}
