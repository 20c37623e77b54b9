import type { Node } from 'typescript';
import type { Span } from '../questions';

/** The innermost node that holds all of a span. */
export function findNodeAround(node: Node, span: Span): Node {
  const holder = node.forEachChild((child) =>
    span.end <= child.end && child.getStart() <= span.start ? child : undefined,
  );
  return holder ? findNodeAround(holder, span) : node;
}

/** The innermost node that has exactly this span. */
export function findNodeAt(root: Node, span: Span): Node | undefined {
  const node = findNodeAround(root, span);
  return node.getStart() === span.start && node.end === span.end ? node : undefined;
}
