// From a pair of declarations to what their callers see: a new name, a new file, or new parameters.
import { posix } from 'node:path';
import { type Declaration, toDeclared } from '../api/declarations';
import { isDeprecated } from '../api/forwarders';
import type { CallChange, Doubt, Refactoring } from '../model/change';
import type { Match, MatchedPair } from '../compare/match';
import type { Prover } from '../prove/prover';
import { describeRefactoring } from './describe';

export function listRefactorings(pair: MatchedPair, match: Match, prover: Prover): Refactoring[] {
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

export function toRefactoring(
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
  return {
    type: found.before.owner ? 'member' : 'export',
    title,
    ...sides,
    isReplacement: isReplacement || undefined,
  };
}

function hasDeprecatedAlias(path: string, name: string, { files }: Match): boolean {
  const source = files.after.get(path)?.source;
  const specifiers = source?.text.includes('@deprecated') ? source.root.findAll('export_specifier') : [];
  return isDeprecated({ nodes: specifiers.filter(({ named }) => named.at(-1)?.text === name) });
}

export function listFileMoves({ movedFiles }: Match, refactorings: readonly Refactoring[]): Refactoring[] {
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
