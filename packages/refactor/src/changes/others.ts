// The changes that are no refactorings. They name causes, and bring no edit.
import { isTestFile } from '#guard';
import { keyOf } from '#syntax';
import { type Declaration, findTopOwner, hasSameText, toDeclared } from '../api/declarations';
import { listMembers } from '../api/members';
import { readSignature } from '../api/parameters';
import type { OtherChange } from '../model/change';
import type { Match, MatchedPair } from '../compare/match';
import type { Prover } from '../prove/prover';

/** A change is told of the innermost declaration that shows it. */
export function listOtherChanges(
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
