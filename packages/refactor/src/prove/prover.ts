// A refactoring is proved if the library shows that the meaning is the same.
import { type Declaration, listCode } from '../api/declarations';
import { isClass } from '../api/members';
import { readSignature } from '../api/parameters';
import type { Doubt } from '../model/change';
import { compareCode, type Undoing } from '../code/same-code';
import type { Match, MatchedPair } from '../compare/match';
import type { Workspace } from '../model/workspace';
import { Differences } from './differences';
import { matchLibrary } from './library';
import { contradictsName } from './names';
import { examineUpdates } from './own-callers';
import { Reach } from './reach';

const DECLARATIONS = /\.d\.[cm]?ts$/;

export class Prover {
  private readonly undoing: Undoing;
  readonly differences: Differences;
  private readonly reach: Reach;

  constructor(
    private readonly match: Match,
    private readonly workspace: Workspace,
  ) {
    const named = match.pairs.map(({ before, after, signature }) => ({
      from: before.name,
      to: after.name,
      call: signature?.call,
    }));
    this.undoing = {
      renames: named.filter(({ from, to }) => from !== to),
      calls: named.flatMap(({ call, ...names }) => (call ? { ...names, call } : [])),
    };
    this.differences = new Differences(match, this.undoing);
    this.reach = new Reach(match, this.differences, workspace);
  }

  findDoubt(pair: MatchedPair): Doubt | undefined {
    const { before, after, signature } = pair;
    if (DECLARATIONS.test(before.source.path)) return 'declarations-only';
    if (contradictsName(before.name, after.name)) return 'names-differ';
    if (before.kind === 're-export') return undefined;
    if ([before, ...listHolders(before)].some((declaration) => this.differences.differs(declaration)))
      return 'code-differs';
    if (signature?.isGuess || (before.kind !== 'field' && this.hasRival(pair))) return 'several-fit';

    const isOfLibrary = matchLibrary(before.source.path, this.workspace);
    const examine = (paths: string[]) =>
      paths.map((path) => examineUpdates(pair, path, this.match, this.undoing));
    const paths = [...this.match.files.before.keys()];
    const updates = examine(paths.filter(isOfLibrary));
    if (updates.some(({ differ }) => differ)) return 'callers-differ';
    if (
      !this.hasCode(
        pair,
        updates.some(({ hasUse }) => hasUse),
      )
    )
      return 'no-code';
    // What a field means shows in the code that uses it, wherever that is.
    const foreign = before.kind === 'field' ? examine(paths.filter((path) => !isOfLibrary(path))) : [];
    if (foreign.some(({ differ }) => differ)) return 'callers-differ';
    const starts = before.kind === 'type' ? [] : [before, ...listHolders(before)];
    return starts.some((declaration) => this.reach.reachesDifference(declaration))
      ? 'code-differs'
      : undefined;
  }

  /** A member that stands where another stood is that one's successor, and no rival. */
  private hasRival(pair: MatchedPair): boolean {
    const isSettled = ({ before, after }: MatchedPair['rivals'][number]) =>
      pair.before.owner !== undefined &&
      pair.isInPlace &&
      this.match.pairs.some(
        (known) => known !== pair && known.isInPlace && (known.before === before || known.after === after),
      );
    return pair.rivals.some((rival) => !isSettled(rival) && this.differences.fits(rival));
  }

  private hasCode(pair: MatchedPair, hasUse: boolean): boolean {
    const { before, after, signature, isAnchored, isInPlace } = pair;
    if (signature && !signature.hasBody) return this.isImplemented(pair);
    if (before.kind === 'field') return hasUse;
    if (before.kind !== 'constant') return isAnchored;
    // A value that is only the member's name, or its position, could be any member's.
    const code = listCode(before);
    const hasSameValue = compareCode(code, listCode(after), { undoing: { renames: [], calls: [] } });
    return hasSameValue && code.length > 0 ? isAnchored : isInPlace;
  }

  /** An interface's method has its code in the library's own implementation. */
  private isImplemented({ before, after, signature }: MatchedPair): boolean {
    const describeSlots = (pair: Pick<MatchedPair, 'signature'>) =>
      JSON.stringify(pair.signature?.call.parameters.map(({ slot }) => slot));
    const implementations = this.match.pairs.filter(
      (pair) =>
        pair.signature?.hasBody &&
        pair.before.name === before.name &&
        pair.after.name === after.name &&
        describeSlots(pair) === describeSlots({ signature }),
    );
    return implementations.length > 0 && implementations.every((pair) => !this.findDoubt(pair));
  }
}

/** A key of what a function returns means what that function makes it. */
function listHolders({ owner, kind }: Declaration): Declaration[] {
  if (!owner || kind === 'field') return [];
  return !isClass(owner) && readSignature(owner) ? [owner] : listHolders(owner);
}
