// A refactoring is proved if the library shows that the meaning is the same.
import { type Declaration, listCode, readComment } from '../api/declarations';
import { isClass } from '../api/members';
import { readSignature } from '../api/parameters';
import type { Doubt } from '../model/change';
import { compareCode, type Undoing } from '../code/same-code';
import { matchWord } from '../code/words';
import type { Match, MatchedPair } from '../compare/match';
import type { Workspace } from '../model/workspace';
import { Differences } from './differences';
import { matchLibrary } from './library';
import { contradictsName } from './names';
import { Origins } from './origins';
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
    foreign: Undoing['foreign'],
  ) {
    const named = match.pairs.map(({ before, after, signature }) => ({
      from: before.name,
      to: after.name,
      call: signature?.call,
    }));
    this.undoing = {
      renames: named.filter(({ from, to }) => from !== to),
      foreign,
      calls: named.flatMap(({ call, ...names }) => (call ? { ...names, call } : [])),
    };
    this.differences = new Differences(match, this.undoing, new Origins(match, workspace));
    this.reach = new Reach(match, this.differences, workspace);
  }

  findDoubt(pair: MatchedPair): Doubt | undefined {
    const { before, signature } = pair;
    if (DECLARATIONS.test(before.source.path)) return 'declarations-only';
    if (hasContradiction(pair)) return 'names-differ';
    const holders = [before, ...listHolders(before)];
    if (holders.some((declaration) => this.differences.differs(declaration))) return 'code-differs';
    if (signature?.isGuess || (before.kind !== 'field' && this.hasRival(pair))) return 'several-fit';
    const doubt = before.kind === 're-export' ? undefined : this.judgeUses(pair);
    if (doubt || before.kind === 'type') return doubt;
    return holders.some((declaration) => this.reach.reachesDifference(declaration))
      ? 'code-differs'
      : undefined;
  }

  /** For the callers of an old wrapper, what it forwarded to must mean what it did. */
  findDoubtOfTarget(target: Declaration): Doubt | undefined {
    const mayReach = target.kind !== 'type' && !DECLARATIONS.test(target.source.path);
    const differs = this.differences.differs(target) || (mayReach && this.reach.reachesDifference(target));
    return differs ? 'code-differs' : undefined;
  }

  private judgeUses(pair: MatchedPair): Doubt | undefined {
    const isOfLibrary = matchLibrary(pair.before.source.path, this.workspace);
    const examine = (paths: string[]) =>
      paths.map((path) => examineUpdates(pair, path, this.match, this.undoing));
    const paths = [...this.match.files.before.keys()];
    const updates = examine(paths.filter(isOfLibrary));
    if (updates.some(({ differ }) => differ)) return 'callers-differ';
    const hasUse = updates.some((update) => update.hasUse);
    if (!this.hasCode(pair, hasUse)) return 'no-code';
    if (pair.before.kind !== 'field' && !pair.isAnchored) return 'too-short';
    // What a field means shows in the code that uses it, wherever that is.
    const elsewhere = pair.before.kind === 'field' ? examine(paths.filter((path) => !isOfLibrary(path))) : [];
    return elsewhere.some(({ differ }) => differ) ? 'callers-differ' : undefined;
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
    const { before, after, signature, isInPlace } = pair;
    if (signature && !signature.hasBody) return this.isImplemented(pair);
    if (before.kind === 'field') return hasUse;
    const code = listCode(before);
    const isText = code.some((node) => node.kind === 'string' || node.named[0]?.kind === 'string');
    const hasOtherText =
      isText && !compareCode(code, listCode(after), { undoing: { renames: [], calls: [] } });
    // `Guest = 'guest'` to `Owner = 'owner'` has the form of a rename, so something more must say that it is one.
    if (hasOtherText && !readSignature(before)) return isInPlace && (hasUse || this.isAnnounced(pair));
    return code.length > 0 || isInPlace;
  }

  private isAnnounced({ before, after }: MatchedPair): boolean {
    const names = [before.name, after.name].map((name) => matchWord(name));
    return this.workspace
      .listSubjects(before.source.path)
      .some((subject) => names.every((name) => name.test(subject)));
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

/** In the names of the symbol or of its parameters, or in its comment. */
function hasContradiction({ before, after, signature }: MatchedPair): boolean {
  const readComments = ({ nodes }: Declaration) => nodes.map(readComment).join(' ');
  const names = [
    [before.name, after.name],
    [readComments(before), readComments(after)],
    ...(signature?.names ?? []),
  ];
  return names.some(
    ([oldName = '', newName = '']) => oldName !== '' && newName !== '' && contradictsName(oldName, newName),
  );
}
