import type { SyntaxNode } from '../tree/node';
import { roleOf } from '../tree/roles';

/** The items of a run of nodes, without their commas. One chain of an operator gives its operands. */
export function elementsOf(run: readonly SyntaxNode[], { isChain = false } = {}): SyntaxNode[] {
  const [only] = run;
  if (!isChain || !only || run.length > 1 || !/^(binary|boolean)_/.test(only.kind))
    return run.filter(({ isNamed }) => isNamed);
  const [left, right] = only.named as [SyntaxNode, SyntaxNode];
  return [...(isChainLink(left) ? elementsOf([left], { isChain }) : [left]), right];
}

/** Whether a node is only the start of a longer chain. In `1 + 2 + 'px'` the sum is not: it is added up first. */
export function isChainLink(node: SyntaxNode): boolean {
  const { parent } = node;
  if (
    !parent ||
    parent.kind !== node.kind ||
    !/^(binary|boolean)_/.test(node.kind) ||
    parent.start !== node.start
  )
    return false;
  return parent.children[1]?.text === node.children[1]?.text && roleOf(parent) === roleOf(node);
}
