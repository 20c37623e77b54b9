interface GraphNode {
  id: string;
  needs?: readonly string[];
  priority?: number;
}

/** `index` is the place of the task at fault in the list. */
type GraphProblem = { index: number; id: string } & (
  { kind: 'duplicate-id' } | { kind: 'unknown-need'; need: string } | { kind: 'cycle'; cycle: string[] }
);

export function checkGraph(nodes: readonly GraphNode[]): GraphProblem[] {
  const problems: GraphProblem[] = [];
  const indexes = new Map<string, number>();
  let needsLater = false;
  nodes.forEach(({ id }, index) => {
    if (indexes.has(id)) problems.push({ kind: 'duplicate-id', index, id });
    else indexes.set(id, index);
  });
  nodes.forEach(({ id, needs = [] }, index) => {
    for (const need of needs) {
      const place = indexes.get(need);
      if (place === undefined) problems.push({ kind: 'unknown-need', index, id, need });
      else if (place >= index) needsLater = true;
    }
  });
  // Tasks that need only earlier ones cannot form a cycle.
  if (problems.length > 0 || !needsLater) return problems;

  const stuck = new Map(nodes.map((node) => [node.id, node]));
  for (const { id } of inGraphOrder(nodes)) stuck.delete(id);
  // Each task left needs another that is left, so following the needs must come round.
  const trail = new Set<string>();
  let [id] = stuck.keys();
  for (; id !== undefined && !trail.has(id); id = stuck.get(id)?.needs?.find((need) => stuck.has(need)))
    trail.add(id);
  if (id === undefined) return [];
  const cycle = [...[...trail].slice([...trail].indexOf(id)), id];
  return [{ kind: 'cycle', index: indexes.get(id) ?? 0, id, cycle }];
}

export function describeGraphProblem(problem: GraphProblem): string {
  switch (problem.kind) {
    case 'duplicate-id':
      return `two tasks have the id "${problem.id}". Give each its own.`;
    case 'unknown-need':
      return `task "${problem.id}" needs "${problem.need}", which does not exist.`;
    case 'cycle':
      return `tasks need each other in a cycle: ${problem.cycle.join(' -> ')}. Remove one of these needs.`;
  }
}

/** Leaves out what is in a cycle or behind one. */
export function inGraphOrder<Node extends GraphNode>(nodes: readonly Node[]): Node[] {
  const queue = new ReadyQueue(nodes);
  const ordered = [];
  for (let node = queue.take(); node; node = queue.take()) {
    ordered.push(node);
    queue.finish(node.id);
  }
  return ordered;
}

interface Slot<Node> {
  node: Node;
  index: number;
  unmet: number;
  dependants?: Slot<Node>[];
}

/** Hands out the nodes whose needs are met, by priority and then in the order given, in logarithmic time. */
export class ReadyQueue<Node extends GraphNode> {
  private readonly slots = new Map<string, Slot<Node>>();
  private readonly heap: Slot<Node>[] = [];

  /** A need that is not among the nodes counts as met. */
  constructor(nodes: readonly Node[]) {
    const slots = nodes.map((node, index): Slot<Node> => ({ node, index, unmet: 0, dependants: undefined }));
    for (const slot of slots) this.slots.set(slot.node.id, slot);
    for (const slot of slots) {
      for (const need of slot.node.needs ?? []) {
        const needed = this.slots.get(need);
        if (!needed) continue;
        // A list that starts empty reserves 17 places, and most nodes have one dependant.
        if (needed.dependants) needed.dependants.push(slot);
        else needed.dependants = [slot];
        slot.unmet++;
      }
      if (slot.unmet === 0) this.push(slot);
    }
  }

  finish(id: string): void {
    for (const slot of this.slots.get(id)?.dependants ?? []) if (--slot.unmet === 0) this.push(slot);
  }

  take(): Node | undefined {
    const { heap } = this;
    const first = heap[0];
    const last = heap.pop();
    if (!last || last === first) return first?.node;
    let at = 0;
    for (let child = 1; child < heap.length; child = at * 2 + 1) {
      if (precedes(heap[child + 1], heap[child])) child++;
      const next = heap[child];
      if (!next || !precedes(next, last)) break;
      heap[at] = next;
      at = child;
    }
    heap[at] = last;
    return first?.node;
  }

  private push(slot: Slot<Node>): void {
    const { heap } = this;
    let at = heap.length;
    for (let parent = heap[(at - 1) >> 1]; parent && precedes(slot, parent); parent = heap[(at - 1) >> 1]) {
      heap[at] = parent;
      at = (at - 1) >> 1;
    }
    heap[at] = slot;
  }
}

function precedes(a: Slot<GraphNode> | undefined, b: Slot<GraphNode> | undefined): boolean {
  return !!a && !!b && ((b.node.priority ?? 0) - (a.node.priority ?? 0) || a.index - b.index) < 0;
}
