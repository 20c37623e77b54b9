// The names between the braces of an import: their order, and how one is taken out.
import type { Span } from '../rewrite/match';
import type { SyntaxNode } from '../tree/node';

type Order = (left: string, right: string) => number;

const readName = (specifier: string) => specifier.replace(/^type\s+/, '');
/** With no regard to case, or with capitals first. */
const ORDERS: Order[] = [
  (left, right) => readName(left).localeCompare(readName(right), 'en'),
  (left, right) => (readName(left) < readName(right) ? -1 : 1),
];

/** The order in which some specifiers stand, if they stand in one. */
export function findOrder(specifiers: readonly SyntaxNode[]): Order | undefined {
  const texts = specifiers.map(({ text }) => text);
  return ORDERS.find((order) => texts.length > 1 && texts.toSorted(order).join() === texts.join());
}

/** Each goes with its own lines, or else with the comma on one side of it. Gives nothing if none would stay. */
export function listRemovals(list: readonly SyntaxNode[], isLeaving: (node: SyntaxNode) => boolean): Span[] {
  const lastKept = list.findLastIndex((node) => !isLeaving(node));
  return list.flatMap((node, index) => {
    const [previous = node, next = node] = [list[index - 1], list[index + 1]];
    if (lastKept < 0 || !isLeaving(node)) return [];
    const withComma =
      index < lastKept ? { start: node.start, end: next.start } : { start: previous.end, end: node.end };
    return findOwnLines(node) ?? withComma;
  });
}

/** With the comments above it and after it. */
function findOwnLines({ source: { text }, start, end }: SyntaxNode): Span | undefined {
  const above = /(?:\r?\n[ \t]*\/[/*].*)*\r?\n[ \t]*$/.exec(
    text.slice(Math.max(0, start - 1000), start),
  )?.[0];
  const after = /^[ \t]*,(?:[ \t]*\/[/*].*)?(?=\r?\n)/.exec(text.slice(end, end + 1000))?.[0];
  return above === undefined || after === undefined
    ? undefined
    : { start: start - above.length, end: end + after.length };
}
