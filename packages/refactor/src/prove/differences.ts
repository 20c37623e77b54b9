// The old code that is not the new code, even with the refactorings undone.
import { posix } from 'node:path';
import { importsOf, type Source, type SyntaxNode } from '#syntax';
import { type Declaration, findTopOwner, hasSameText, listCode, readStatement } from '../api/declarations';
import { isClass, listMembers } from '../api/members';
import { compareCode, type Undoing } from '../code/same-code';
import { listWords } from '../code/words';
import type { Match, MatchedPair } from '../compare/match';

export class Differences {
  private readonly verdicts = new Map<Declaration, boolean>();

  constructor(
    private readonly match: Match,
    private readonly undoing: Undoing,
  ) {}

  /** One that was deleted differs too. */
  differs(before: Declaration): boolean {
    const verdict = this.verdicts.get(before) ?? this.compare(before);
    this.verdicts.set(before, verdict);
    return verdict;
  }

  /** For a statement at the top of a file that declares nothing. */
  differsStatement(statement: SyntaxNode): boolean {
    const { files, movedFiles } = this.match;
    const { path } = statement.source;
    const candidates = files.after.get(movedFiles.get(path) ?? path)?.source.root.named ?? [];
    const isSame = (candidate: SyntaxNode) =>
      candidate.kind === statement.kind &&
      readStatement(candidate).length === 0 &&
      compareCode([statement], [candidate], { undoing: this.undoing });
    return !candidates.some(({ text }) => text === statement.text) && !candidates.some(isSame);
  }

  /** Whether another declaration would do as well for the one that has gone. */
  fits({ before, after }: Pick<MatchedPair, 'before' | 'after'>): boolean {
    const renames = [...this.undoing.renames, { from: before.name, to: after.name }];
    return (
      compareCode(listCode(before), listCode(after), { undoing: { ...this.undoing, renames } }) !== undefined
    );
  }

  private compare(before: Declaration): boolean {
    const pair = this.match.byBefore.get(before);
    // The members of an owner whose text is the same are not paired.
    const owner = before.owner && this.match.byBefore.get(findTopOwner(before));
    if (!pair)
      return !owner || !hasSameText(owner.before, owner.after) || this.importsOther(before, owner.after);
    const { after } = pair;
    if (this.importsOther(before, after)) return true;
    if (before.name === 'constructor' && owner?.signature) return !owner.signature.isSame(this.undoing);
    if (isClass(before)) return this.differsClass(pair);
    if (pair.signature) return !pair.signature.isSame(this.undoing);
    return !hasSameText(before, after) && !this.fits(pair);
  }

  private differsClass({ before, after }: MatchedPair): boolean {
    const listHead = (declaration: Declaration) =>
      listCode(declaration).filter(({ kind }) => kind !== 'class_body');
    const members = listMembers(before);
    return (
      members.length !== listMembers(after).length ||
      !compareCode(listHead(before), listHead(after), { undoing: this.undoing }) ||
      members.some((member) => this.differs(member))
    );
  }

  /** Whether a name in its code now stands for something else. */
  private importsOther(before: Declaration, after: Declaration): boolean {
    const words = new Set(before.nodes.flatMap(({ text }) => listWords(text)));
    return [...words].some((word) => {
      const oldOrigin = this.findOrigin(word, before.source, 'before');
      const newOrigin = oldOrigin && this.findOrigin(word, after.source, 'after');
      if (!oldOrigin || !newOrigin || oldOrigin.key === newOrigin.key) return false;
      const isCarried = this.match.pairs.some(
        ({ before: old, after: fresh }) =>
          !old.owner &&
          old.kind !== 're-export' &&
          [old.name, ...old.exportedAs].includes(oldOrigin.name) &&
          [fresh.name, ...fresh.exportedAs].includes(newOrigin.name) &&
          (old.source.path !== fresh.source.path || String(old.exportedAs) !== String(fresh.exportedAs)),
      );
      // Code that moves to another project reaches the same things by that project's name.
      const isRespelled = before.source.path !== after.source.path && oldOrigin.isPath !== newOrigin.isPath;
      const isSameImport = oldOrigin.written !== undefined && oldOrigin.written === newOrigin.written;
      return !isCarried && !isSameImport && !(isRespelled && oldOrigin.name === newOrigin.name);
    });
  }

  private findOrigin(word: string, source: Source, side: 'before' | 'after') {
    const describe = (module: string, name: string) =>
      `${module.replace(/(\/index)?(\.[cm]?[jt]sx?)?$/, '')} ${name}`;
    for (const { from, bindings } of importsOf(source)) {
      const name = bindings.find(({ local }) => local === word)?.imported;
      if (name === undefined) continue;
      const isPath = from.startsWith('.');
      const key = describe(isPath ? posix.join(source.path, '..', from) : from, name);
      return { key, name, isPath, written: `${from} ${name}` };
    }
    const isDeclared = this.match.files[side]
      .get(source.path)
      ?.declarations.some(({ name }) => name === word);
    return isDeclared ? { key: describe(source.path, word), name: word, isPath: true } : undefined;
  }
}
