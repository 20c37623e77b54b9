// In a statement or a declaration, what stands before and after the edit may be anything.
import { isValue, keyOf, roleOf, type Span, type SyntaxNode } from '#syntax';
import type { Example } from './examples';

/** Each end as it stands in the old code and in the new. The first may be empty, where modifiers could stand. */
export function findUnchangedEnds({
  old,
  edited: [edited, more],
  site,
}: Example): { old: Span; edited: Span }[] {
  const role = roleOf(old);
  const isOpen = role === 'object' || (!isValue(role) && role !== 'type');
  if (!edited || more || edited.kind !== old.kind || !isOpen || old.children.length === 0) return [];

  const [from, to] = [listChildren(old), listChildren(edited)];
  const isSame = (left: SyntaxNode | undefined, right: SyntaxNode | undefined) =>
    !!left && !!right && keyOf(left.text) === keyOf(right.text);
  const shortest = Math.min(from.length, to.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && isSame(from[head], to[head])) head++;
  while (head + tail < shortest && isSame(from.at(-1 - tail), to.at(-1 - tail))) tail++;
  // An insertion needs a neighbour to show where it goes.
  if (head + tail === from.length && tail > 0) tail--;
  else if (head + tail === from.length) head--;
  const anchor = from.findIndex(({ end }) => end > site.offset);
  if (site.offset > old.start) head = Math.min(head, anchor);
  tail = Math.min(tail, from.length - anchor - 1);

  // Brackets and keywords at the very ends stay, as they tell what the node is.
  const inner = (nodes: SyntaxNode[]) =>
    nodes.filter(
      ({ kind }, at) =>
        !(/^[([{]$/.test(kind) && at === 0) && !(/^[)\]};]$/.test(kind) && at === nodes.length - 1),
    );
  const spanOf = (nodes: SyntaxNode[], at: number): Span => ({
    start: nodes[0]?.start ?? at,
    end: nodes.at(-1)?.end ?? at,
  });
  const [oldHead, newHead] = [from, to].map((nodes) =>
    inner(nodes).filter((child) => nodes.indexOf(child) < head),
  ) as [SyntaxNode[], SyntaxNode[]];
  const [oldTail, newTail] = [from, to].map((nodes) =>
    inner(nodes).filter((child) => nodes.indexOf(child) >= nodes.length - tail),
  ) as [SyntaxNode[], SyntaxNode[]];
  const mayHaveModifiers = head === 0 && /definition|signature|parameter$/.test(old.kind);
  return [
    ...(oldHead.some(({ isNamed }) => isNamed) || mayHaveModifiers
      ? [{ old: spanOf(oldHead, old.start), edited: spanOf(newHead, edited.start) }]
      : []),
    ...(oldTail.some(({ isNamed }) => isNamed)
      ? [{ old: spanOf(oldTail, old.end), edited: spanOf(newTail, edited.end) }]
      : []),
  ];
}

/** A comma before the closing bracket is a matter of style. */
function listChildren({ children }: SyntaxNode): SyntaxNode[] {
  return children.filter(({ text }, at) => text !== ',' || at !== children.length - 2);
}
