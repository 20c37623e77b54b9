// Whether the callers and tests that the branch has updated changed in just the way of the refactorings.
import { findWords, type Source, type SyntaxNode } from '#syntax';
import { findAccess, findStatement, readKey } from '../code/nodes';
import { compareCode, type Substitute, type Undoing } from '../code/same-code';
import type { Match, MatchedPair } from '../compare/match';

interface Updates {
  /** A statement that has the name has changed in another way too. */
  differ: boolean;
  /** One that does something with the value has had just its name changed. */
  hasUse: boolean;
}

/** The statements within a block are compared on their own. */
const skipBlocks: Substitute = ({ kind }) =>
  /^(statement_block|class_body|switch_body)$/.test(kind) ? [] : undefined;

export function examineUpdates(pair: MatchedPair, path: string, match: Match, undoing: Undoing): Updates {
  const oldSource = match.files.before.get(path)?.source;
  const newSource = match.files.after.get(match.movedFiles.get(path) ?? path)?.source;
  const updates = { differ: false, hasUse: false };
  if (!oldSource?.text.includes(pair.before.name) || !newSource) return updates;

  const declared = oldSource === pair.before.source ? pair.before.starts : [];
  const names = [pair.before.name, pair.after.name];
  const unmatched = listStatements(
    newSource,
    names,
    newSource === pair.after.source ? pair.after.starts : [],
  );
  let hasChanged = false;
  for (const statement of listStatements(oldSource, names.slice(0, 1), declared)) {
    const same = [...unmatched].find(({ text }) => text === statement.text);
    if (same && unmatched.delete(same)) continue;
    const renamed = findUpdated(statement, unmatched, undoing);
    hasChanged ||= !renamed;
    const isOfName = (node: SyntaxNode) =>
      readKey(node) === pair.before.name &&
      !(
        oldSource === pair.before.source &&
        pair.before.nodes.some((declaration) => declaration.contains(node))
      );
    updates.hasUse ||=
      renamed?.some((node) => isOfName(node) && (!pair.before.owner || isUse(node))) ?? false;
  }
  // A caller that was deleted says nothing, and nor does one that was added.
  updates.differ = hasChanged && unmatched.size > 0;
  return updates;
}

/** Takes the statement that an old one has become out of the unmatched, and gives the old names that were changed. */
function findUpdated(
  statement: SyntaxNode,
  unmatched: Set<SyntaxNode>,
  undoing: Undoing,
): SyntaxNode[] | undefined {
  for (const candidate of unmatched) {
    const renamed =
      candidate.kind === statement.kind &&
      compareCode([statement], [candidate], { undoing, substitute: skipBlocks });
    if (renamed && unmatched.delete(candidate)) return renamed.flatMap(({ node }) => node ?? []);
  }
  return undefined;
}

function listStatements(source: Source, names: string[], declared: number[]): Set<SyntaxNode> {
  const mentions = names
    .flatMap((name) => findWords(source, name))
    .sort((left, right) => left.start - right.start);
  const isOfModules = ({ ancestors }: SyntaxNode) =>
    ancestors.some(({ kind }) => /^(import_statement|export_clause)$/.test(kind)) ||
    ancestors[0]?.kind === 'export_statement';
  return new Set(
    mentions.filter((name) => !declared.includes(name.start) && !isOfModules(name)).map(findStatement),
  );
}

/** A type that lists a field, and code that copies it to a field of the same name, show nothing of its meaning. */
function isUse(name: SyntaxNode): boolean {
  const access = findAccess(name);
  const { parent } = access;
  if (!parent || /_signature$|_type$|field_definition$|_parameter$/.test(parent.kind)) return false;
  if (name.kind === 'identifier' || name.kind === 'shorthand_property_identifier') return false;
  const sides = /^(pair|assignment_expression|jsx_attribute)$/.test(parent.kind) ? parent.named : [];
  const isSameName = ({ text }: SyntaxNode) => text.replace(/\}$/, '').split(/[.{]/).at(-1) === name.text;
  return sides.length < 2 || !sides.every(isSameName);
}
