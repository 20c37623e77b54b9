// Whether the names in some code still stand for the same things, though the imports have changed or the code has moved.
import { posix } from 'node:path';
import { importsOf, type Source } from '#syntax';
import { type Declaration, listCode, readReExportedModule } from '../api/declarations';
import { listWords } from '../code/words';
import type { Match } from '../compare/match';
import type { Side, Workspace } from '../model/workspace';
import { findFile, isRelative } from '../modules/specifiers';

interface Origin {
  /** A path with no extension, or a package. */
  module: string;
  name: string;
  /** Absent if the file declares it. */
  specifier?: string;
}

export class Origins {
  constructor(
    private readonly match: Match,
    private readonly workspace: Workspace,
  ) {}

  differ(before: Declaration, after: Declaration): boolean {
    const isMoved = before.source.path !== after.source.path;
    if (before.kind === 're-export') {
      const [oldOrigin, newOrigin] = [before, after].map((side) =>
        toOrigin(side.source, readReExportedModule(side) ?? '', listCode(side)[0]?.text ?? ''),
      );
      return !this.isSame(oldOrigin, newOrigin, after.source, isMoved);
    }
    return [...new Set(before.nodes.flatMap(({ text }) => listWords(text)))].some((word) => {
      const oldOrigin = this.find(word, before.source, 'before');
      return !this.isSame(
        oldOrigin,
        oldOrigin && this.find(word, after.source, 'after'),
        after.source,
        isMoved,
      );
    });
  }

  private isSame(
    before: Origin | undefined,
    after: Origin | undefined,
    source: Source,
    isMoved: boolean,
  ): boolean {
    if (!before || !after) return true;
    if (before.name === after.name && before.module === after.module) return true;
    if (this.isCarried(before, after)) return true;
    if (!isMoved || before.name !== after.name) return false;
    // Code that moves to another project reaches the same things by that project's name.
    if (isPath(before) !== isPath(after)) return true;
    // A path that was moved as it was, and leads nowhere now, is mended.
    return (
      before.specifier !== undefined &&
      before.specifier === after.specifier &&
      !findFile(source.path, before.specifier, this.workspace)
    );
  }

  /** Whether the one has been renamed or moved to be the other. */
  private isCarried(before: Origin, after: Origin): boolean {
    const isNamed = ({ name, exportedAs }: Declaration, origin: Origin) =>
      [name, ...exportedAs].includes(origin.name);
    const describe = ({ source, exportedAs }: Declaration) => [source.path, ...exportedAs].join();
    return this.match.pairs.some(
      (pair) =>
        !pair.before.owner &&
        isNamed(pair.before, before) &&
        isNamed(pair.after, after) &&
        describe(pair.before) !== describe(pair.after),
    );
  }

  private find(word: string, source: Source, side: Side): Origin | undefined {
    for (const { from, bindings } of importsOf(source)) {
      const name = bindings.find(({ local }) => local === word)?.imported;
      if (name !== undefined) return toOrigin(source, from, name);
    }
    const declarations = this.match.files[side].get(source.path)?.declarations ?? [];
    const isDeclared = declarations.some(({ name, kind }) => name === word && kind !== 're-export');
    return isDeclared ? { module: toModule(source.path), name: word } : undefined;
  }
}

function toOrigin(source: Source, specifier: string, name: string): Origin {
  return {
    module: toModule(isRelative(specifier) ? posix.join(source.path, '..', specifier) : specifier),
    name,
    specifier,
  };
}

function toModule(path: string): string {
  return path.replace(/(\/index)?(\.[cm]?[jt]sx?)?$/, '');
}

function isPath({ specifier }: Origin): boolean {
  return specifier === undefined || isRelative(specifier);
}
