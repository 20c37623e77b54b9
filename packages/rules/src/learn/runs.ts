// The items of an object or a list, and the statements of a block, may survive together without it.
import { isSequence, isStatement, keyOf, roleOf, type Span, type SyntaxNode } from '#syntax';
import type { Example } from './examples';

interface SurvivingRun {
  old: Span;
  edited: Span;
  /** Its first node in the new code. */
  first: SyntaxNode;
  /** One of them, if they are statements. */
  statement?: SyntaxNode;
}

/** `fresh` are all the nodes of the new code. */
export function findSurvivingRun(
  node: SyntaxNode,
  example: Example,
  fresh: SyntaxNode[],
): SurvivingRun | undefined {
  const items = itemsOf(node, example);
  const keysOf = (nodes: SyntaxNode[]) => nodes.map(({ text }) => keyOf(text));
  const keys = keysOf(items);
  const runFrom = (first: SyntaxNode) => {
    const siblings = first.parent?.named.filter(({ kind }) => kind !== 'comment') ?? [];
    return siblings.slice(siblings.indexOf(first)).slice(0, keys.length);
  };
  const first = fresh.find(
    (candidate) => keyOf(candidate.text) === keys[0] && String(keysOf(runFrom(candidate))) === String(keys),
  );
  // Only a sequence has room for any number of statements.
  if (!first?.parent || (isSequence(node) && !isSequence(first.parent))) return undefined;
  return {
    old: spanOfAll(items),
    edited: spanOfAll(runFrom(first)),
    first,
    statement: items.find(isStatement),
  };
}

function itemsOf(node: SyntaxNode, { old, site }: Example): SyntaxNode[] {
  if (['object', 'array'].includes(roleOf(node))) return node === old ? [] : node.named;
  const statements = isSequence(node) ? node.named.filter(isStatement) : [];
  return statements.some(({ start, end }) => start <= site.offset && site.offset < end) ? [] : statements;
}

function spanOfAll(nodes: SyntaxNode[]): Span {
  return { start: (nodes[0] as SyntaxNode).start, end: (nodes.at(-1) as SyntaxNode).end };
}
