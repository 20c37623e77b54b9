// The old code that is not the new code, even with the refactorings undone.
import type { SyntaxNode } from '#syntax';
import { type Declaration, findTopOwner, hasSameText, listCode, readStatement } from '../api/declarations';
import { isClass, listMembers } from '../api/members';
import { compareCode, type Undoing } from '../code/same-code';
import type { Match, MatchedPair } from '../compare/match';
import type { Origins } from './origins';

export class Differences {
  private readonly verdicts = new Map<Declaration, boolean>();

  constructor(
    private readonly match: Match,
    private readonly undoing: Undoing,
    private readonly origins: Origins,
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
    if (!pair && before.kind === 're-export') return this.isRepointed(before);
    if (!pair)
      return !owner || !hasSameText(owner.before, owner.after) || this.origins.differ(before, owner.after);
    const { after } = pair;
    if (this.origins.differ(before, after)) return true;
    if (before.kind === 're-export') return false;
    if (before.name === 'constructor' && owner?.signature) return !owner.signature.isSame(this.undoing);
    if (isClass(before)) return this.differsClass(pair);
    if (pair.signature) return !pair.signature.isSame(this.undoing);
    return !hasSameText(before, after) && !this.fits(pair);
  }

  /** One that is gone has been renamed with its symbol, unless the file now has that name from somewhere else. */
  private isRepointed({ name, source }: Declaration): boolean {
    const isMoved = this.match.pairs.some(
      ({ before, after }) => after.name === name && before.source.path !== after.source.path,
    );
    return (
      !isMoved && this.match.come.some((found) => found.name === name && found.source.path === source.path)
    );
  }

  private differsClass({ before, after }: MatchedPair): boolean {
    const listHead = (declaration: Declaration) =>
      listCode(declaration).filter(({ kind }) => kind !== 'class_body');
    const members = listMembers(before);
    // A new member changes nothing, unless it overrides one or is run as the object is made.
    const added = listMembers(after).filter((member) => this.match.come.includes(member));
    const isDerived = after.nodes.some(({ named }) => named.some(({ text }) => text.startsWith('extends')));
    return (
      added.some(({ name }) => isDerived || name === 'constructor' || members.length === 0) ||
      !compareCode(listHead(before), listHead(after), { undoing: this.undoing }) ||
      members.some((member) => this.differs(member))
    );
  }
}
