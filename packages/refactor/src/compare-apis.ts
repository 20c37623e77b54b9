// What a branch, or an upgrade, has done to the API of libraries.
import { posix } from 'node:path';
import { groupBy } from '#disk';
import { isTestFile } from '#guard';
import { keyOf } from '#syntax';
import { type Declaration, findTopOwner, hasSameText, toDeclared } from './api/declarations';
import { isDeprecated, readForwarding } from './api/forwarders';
import { listMembers } from './api/members';
import { readSignature } from './api/parameters';
import { type ApiChange, type CallChange, type Doubt, type OtherChange, type Refactoring } from './change';
import { hasKeyword } from './code/nodes';
import { type Match, type MatchedPair, matchFiles } from './compare/match';
import { describeRefactoring } from './describe';
import { Prover } from './prove/prover';
import type { Workspace } from './workspace';

export interface Interest {
  /** Leaves out the changes that a compiler would not be silent about. */
  onlyCalls?: boolean;
  /** A package changes much that no caller uses. Of its names, only these are looked for, and changed calls. */
  names: ReadonlySet<string>;
}

export async function compareApis(workspace: Workspace, interest: Interest): Promise<ApiChange[]> {
  const changes: ApiChange[] = [];
  for (const [installed, files] of groupBy(workspace.changed.values(), (file) => file.installed?.folder)) {
    const isWanted = ({ name, exportedAs, owner }: Declaration): boolean =>
      installed === undefined ||
      [name, ...exportedAs].some((given) => interest.names.has(given) || (given === 'default' && !owner));
    const match = await matchFiles(files, isWanted);
    const prover = new Prover(match, workspace);
    const pairs = match.pairs.filter(
      ({ before, signature }) => signature || (!interest.onlyCalls && isWanted(before)),
    );
    const refactorings = pairs.flatMap((pair) => listRefactorings(pair, match, prover));
    changes.push(...refactorings);
    if (interest.onlyCalls) continue;

    const forwarded = new Map(
      [...match.pairs.map(({ before }) => before), ...match.gone.map(({ declaration }) => declaration)]
        .filter(isWanted)
        .map((declaration) => [declaration, findReplacement(declaration, match)]),
    );
    changes.push(
      ...[...forwarded.values()].flatMap((replacement) => replacement ?? []),
      ...(installed === undefined ? listFileMoves(match, refactorings) : []),
      ...listOtherChanges(
        match,
        prover,
        (declaration) => isWanted(declaration) && !forwarded.get(declaration),
      ),
    );
  }
  return changes;
}

function listRefactorings(pair: MatchedPair, match: Match, prover: Prover): Refactoring[] {
  const { before, after, signature } = pair;
  const call = signature?.call;
  const isMoved = !before.owner && before.source.path !== after.source.path;
  const isPrivate = !before.owner && before.exportedAs.length === 0;
  const oldNames = before.owner || isPrivate ? [before.name] : before.exportedAs;
  const newNames = before.owner || isPrivate ? [after.name] : after.exportedAs;
  let verdict: { doubt?: Doubt } | undefined;

  return oldNames.flatMap((oldName) => {
    const isDeprecation = !before.owner && hasDeprecatedAlias(before.source.path, oldName, match);
    const isKept = newNames.includes(oldName) && !(isDeprecation && !isMoved);
    const newName = isKept
      ? oldName
      : (newNames.find((name) => !oldNames.includes(name)) ?? newNames.find((name) => name !== oldName));
    if (newName === undefined || (newName === oldName && !isMoved && !call)) return [];
    // An old name that is another name for the new one needs no more proof.
    verdict ??= { doubt: isDeprecation && !call ? undefined : prover.findDoubt(pair) };
    const change = toRefactoring({ before, after, oldName, newName, call }, false);
    const movedTo = match.movedFiles.get(before.source.path);
    const title =
      movedTo && newName === oldName && !call ? describeFileMove(before.source.path, movedTo) : change.title;
    return { ...change, ...verdict, title, isDeprecation: isDeprecation || undefined };
  });
}

function toRefactoring(
  found: { before: Declaration; after: Declaration; oldName: string; newName: string; call?: CallChange },
  isReplacement: boolean,
): Refactoring {
  const sides = {
    before: toDeclared(found.before, found.oldName),
    after: toDeclared(found.after, found.newName),
    call: found.call,
  };
  const local = {
    before: found.oldName === 'default' ? found.before.name : found.oldName,
    after: found.after.name,
  };
  const title = describeRefactoring(sides, local, isReplacement);
  return { type: found.before.owner ? 'member' : 'export', title, ...sides };
}

function hasDeprecatedAlias(path: string, name: string, { files }: Match): boolean {
  const source = files.after.get(path)?.source;
  const specifiers = source?.text.includes('@deprecated') ? source.root.findAll('export_specifier') : [];
  return isDeprecated({ nodes: specifiers.filter(({ named }) => named.at(-1)?.text === name) });
}

/** An old name that only forwarded and is gone, or that only forwards now and is deprecated. */
function findReplacement(before: Declaration, match: Match): Refactoring | undefined {
  const successor = match.byBefore.get(before)?.after;
  const isDeprecation = successor?.name === before.name && isDeprecated(successor);
  const forwarder = isDeprecation ? successor : before;
  const forwarding = isDeprecation || !successor ? readForwarding(forwarder) : undefined;
  if (!forwarding || (!before.owner && before.exportedAs.length === 0)) return undefined;

  const beside = forwarder.peers.find(({ name }) => name === forwarding.target);
  const elsewhere = match.come.find(
    ({ name, owner }) => !owner && !before.owner && name === forwarding.target,
  );
  const carried = beside && !isDeprecation ? match.byBefore.get(beside) : undefined;
  const after = isDeprecation ? (beside ?? elsewhere) : carried?.after;
  const newName = after?.owner ? after.name : after?.exportedAs[0];
  if (!after || newName === undefined || carried?.signature) return undefined;
  const target = readSignature(after)?.node;
  if (forwarding.isAsync && !(target && hasKeyword(target, 'async'))) return undefined;
  const oldName = before.exportedAs[0] ?? before.name;
  const change = toRefactoring({ before, after, oldName, newName, call: forwarding.call }, true);
  return { ...change, isDeprecation: isDeprecation || undefined };
}

function listFileMoves({ movedFiles }: Match, refactorings: readonly Refactoring[]): Refactoring[] {
  const describeFile = (path: string) => ({ path, name: posix.basename(path), starts: [], text: path });
  return [...movedFiles].map(([from, to]) => ({
    type: 'file',
    title: describeFileMove(from, to),
    before: describeFile(from),
    after: describeFile(to),
    doubt: refactorings.find(({ type, before, doubt }) => type === 'export' && before.path === from && doubt)
      ?.doubt,
  }));
}

function describeFileMove(from: string, to: string): string {
  return `${from} was moved to ${to}`;
}

/** A change is told of the innermost declaration that shows it. */
function listOtherChanges(
  match: Match,
  { differences }: Prover,
  isWanted: (declaration: Declaration) => boolean,
): OtherChange[] {
  const isPublic = (declaration: Declaration) =>
    declaration.kind !== 're-export' &&
    findTopOwner(declaration).exportedAs.length > 0 &&
    !isTestFile({ path: declaration.source.path }) &&
    isWanted(declaration);
  const nameOf = (declaration: Declaration) =>
    `\`${declaration.owner ? `${findTopOwner(declaration).name}.` : ''}${declaration.name}\``;
  const toChange = (type: OtherChange['type'], title: string, before: Declaration, after: Declaration[]) => ({
    type,
    title,
    before: toDeclared(before),
    after: after.map((declaration) => toDeclared(declaration)),
  });
  const oldOwners = new Map(
    match.pairs.filter(({ signature }) => !signature).map(({ before, after }) => [after, before]),
  );
  const hasOtherHead = ({ before, after, signature }: MatchedPair) =>
    before.name === after.name &&
    !signature &&
    !hasSameText(before, after) &&
    readHead(before) !== readHead(after) &&
    differences.differs(before);

  return [
    ...match.gone
      .filter(({ declaration }) => isPublic(declaration))
      .map(({ declaration, candidates }) =>
        toChange('removed', `${nameOf(declaration)} was removed`, declaration, candidates),
      ),
    ...match.pairs
      .filter((pair) => isPublic(pair.before) && hasOtherHead(pair))
      .map(({ before, after }) => toChange('changed', `${nameOf(before)} has changed`, before, [after])),
    ...match.come.flatMap((member) => {
      const owner = member.owner && oldOwners.get(member.owner);
      return owner && isPublic(member)
        ? toChange('added', `${nameOf(member)} was added`, owner, [member])
        : [];
    }),
  ];
}

/** What callers see of a declaration, but for its members. A body counts only where no type is written for it. */
function readHead(declaration: Declaration): string {
  const signature = readSignature(declaration)?.node;
  const hasResultType = signature?.field('return_type') !== undefined;
  const body = hasResultType ? signature?.field('body') : undefined;
  const hidden = [body, ...listMembers(declaration).flatMap(({ nodes }) => nodes)];
  const heads = declaration.nodes.map(({ text }) =>
    hidden.reduce((head, node) => head.replace(node?.text ?? '', ''), text),
  );
  return keyOf(heads.join().replace(/\/\*[^]*?\*\/|\/\/.*|[,;]/g, ''));
}
