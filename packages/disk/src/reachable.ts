/** All that can be reached from a start by following links, without the start itself. */
export function reachableFrom<Node>(start: Node, linksOf: (node: Node) => readonly Node[]): Set<Node> {
  const reached = new Set([start]);
  for (const node of reached) for (const link of linksOf(node)) reached.add(link);
  reached.delete(start);
  return reached;
}
