// Pairs all that the changed files declare at the base with what they declare now.
import { posix } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { groupBy } from '#disk';
import { familyOf, keyOf, parse, type Source } from '#syntax';
import { type Declaration, hasSameText, listDeclarations } from '../api/declarations';
import { listMembers } from '../api/members';
import type { ChangedFile, Side } from '../model/workspace';
import type { Pair, PairingContext } from './candidates';
import { pairDeclarations, type Pairing } from './pair';
import { findLikelySuccessors } from './renamed-files';
import { compareSignatures, type FindType, type SignatureChange } from './signatures';
import { Votes } from './votes';

interface ParsedFile {
  source: Source;
  declarations: Declaration[];
}

export interface MatchedPair extends Pair {
  signature?: SignatureChange;
}

export interface Match extends Pairing {
  /** Members are paired only where their owners differ. */
  pairs: MatchedPair[];
  byBefore: Map<Declaration, MatchedPair>;
  files: Record<Side, Map<string, ParsedFile>>;
  /** By old path. */
  movedFiles: Map<string, string>;
}

/** The files are those of the workspace, or those of one package. */
export async function matchFiles(
  changed: readonly ChangedFile[],
  isWanted: PairingContext['isWanted'],
): Promise<Match> {
  const code = changed.filter(
    ({ path, before, after }) => familyOf(path) === 'javascript' && before !== after,
  );
  const files = { before: await parseSide(code, 'before'), after: await parseSide(code, 'after') };
  const olds = [...files.before.values()].flatMap(({ declarations }) => declarations);
  const news = [...files.after.values()].flatMap(({ declarations }) => declarations);
  const hasCopies = code.some(({ installed }) => installed);
  // A bundler's chunk exports `hashKey` as `h`, and the package's entry gives the name back.
  for (const declaration of hasCopies ? [...olds, ...news] : [])
    declaration.exportedAs = declaration.exportedAs.map((name) =>
      name.length > 2 ? name : declaration.name,
    );
  const context = { votes: new Votes(code), isWanted, hasCopies, successors: findLikelySuccessors(code) };
  const match: Pick<Match, keyof Pairing> = pairDeclarations(olds, news, context);

  const types = groupBy(news, ({ name, kind }) => (kind === 'type' ? name : ''));
  // The loop also comes to the pairs that it adds.
  for (const pair of match.pairs) {
    const { before, after } = pair;
    // A key of an object may stand for a function that is declared elsewhere.
    if (before.kind === 're-export' || (before.kind !== 'constant' && hasSameText(before, after))) continue;
    const findType: FindType = (name) =>
      after.peers.find((peer) => peer.name === name) ?? (name ? types.get(name)?.[0] : undefined);
    if (before.name !== 'constructor') pair.signature = compareSignatures(before, after, findType);
    const members = pairDeclarations(listMembers(before), listMembers(after), context);
    match.pairs.push(...members.pairs);
    match.gone.push(...members.gone);
    match.come.push(...members.come);
  }
  const byBefore = new Map(match.pairs.map((pair) => [pair.before, pair]));
  return { ...match, byBefore, files, movedFiles: findMovedFiles(files, byBefore) };
}

async function parseSide(changed: readonly ChangedFile[], side: Side): Promise<Map<string, ParsedFile>> {
  const parsed = new Map<string, ParsedFile>();
  for (const { path, [side]: text } of changed) {
    const source = text === undefined ? undefined : parse(path, text);
    if (source) parsed.set(path, { source, declarations: listDeclarations(source) });
    // A signal gets its turn.
    await nextTurn();
  }
  return parsed;
}

/** A file has moved if all that it exported is in one new file, or if only one new file has its name and its text. */
function findMovedFiles(files: Match['files'], byBefore: Match['byBefore']): Map<string, string> {
  const created = [...files.after].filter(([path]) => !files.before.has(path));
  const createdPaths = new Set(created.map(([path]) => path));
  const describe = ({ path, text }: Source) => `${posix.basename(path)} ${keyOf(text)}`;
  const byContent = groupBy(created, ([, { source }]) => describe(source));
  const moved = new Map<string, string>();
  for (const [path, { source, declarations }] of files.before) {
    if (files.after.has(path)) continue;
    const [copy, secondCopy] = byContent.get(describe(source)) ?? [];
    const exported = declarations.filter(
      ({ exportedAs, kind }) => exportedAs.length > 0 && kind !== 're-export',
    );
    const [home, secondHome] = new Set(exported.map((found) => byBefore.get(found)?.after.source.path));
    if (copy && !secondCopy) moved.set(path, copy[0]);
    else if (home !== undefined && createdPaths.has(home) && secondHome === undefined) moved.set(path, home);
  }
  return moved;
}
