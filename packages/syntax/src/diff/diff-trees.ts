// The smallest nodes in which two trees differ, found from the top down.
import type * as Diff from 'diff';
import { keyOf } from '../tree/key';
import { isLiteral, isSequence } from '../tree/kinds';
import type { SyntaxNode } from '../tree/node';

const LEAST_LIKENESS = 0.5;
const MOST_EDITS = 1000;

/** One node, and the run of nodes that stands in its place. */
export interface NodeChange {
  old: SyntaxNode;
  edited: SyntaxNode[];
}

export interface TreeDiff {
  changes: NodeChange[];
  /** For each old node that holds a change, what it has become. */
  partners: Map<SyntaxNode, SyntaxNode>;
}

export function diffTrees(old: SyntaxNode, edited: SyntaxNode): TreeDiff {
  const diff: TreeDiff = { changes: [], partners: new Map() };
  compare(old, edited, diff);
  return diff;
}

/** The one of some nodes that is most like another, if it is like it at all. */
export function findPartner(node: SyntaxNode, candidates: readonly SyntaxNode[]): SyntaxNode | undefined {
  const scored = candidates.map((one) => ({
    one,
    score: likenessOf(node, one) + (one.kind === node.kind ? 0.01 : 0),
  }));
  const [best] = scored.sort((a, b) => b.score - a.score);
  return best && best.score >= LEAST_LIKENESS ? best.one : undefined;
}

function compare(old: SyntaxNode, edited: SyntaxNode, diff: TreeDiff): void {
  const [oldKey, newKey] = [keyOf(old.text), keyOf(edited.text)];
  if (oldKey === newKey) return;
  diff.partners.set(old, edited);
  const holds = (outer: SyntaxNode, key: string) =>
    !isSequence(outer) && outer.named.some(({ text }) => keyOf(text) === key);
  const isWhole = old.kind !== edited.kind || old.children.length === 0 || isLiteral(old);
  if (isWhole || holds(edited, oldKey) || holds(old, newKey))
    return void diff.changes.push({ old, edited: [edited] });

  const gaps = gapsBetween(old.children, edited.children);
  if (isSequence(old)) return gaps.forEach((gap) => compareRuns(gap, diff));
  const isEven = ({ old: from, edited: to }: Gap) =>
    from.length === to.length && [...from, ...to].every(({ isNamed }) => isNamed);
  const isDeletion = ({ old: from, edited: to }: Gap) =>
    to.length === 0 &&
    from.filter(({ text }) => text !== ',').length === 1 &&
    from.some(({ isNamed }) => isNamed);
  const isLocal = gaps.every((gap) => isEven(gap) || isDeletion(gap));
  if (!isLocal) diff.changes.push({ old, edited: [edited] });
  for (const gap of gaps) {
    if (isLocal && isDeletion(gap))
      diff.changes.push({ old: gap.old.find(({ isNamed }) => isNamed) as SyntaxNode, edited: [] });
    // A function's body has its own changes, whatever has become of its head.
    for (const [index, child] of isEven(gap) ? gap.old.entries() : [])
      if (isLocal || isSequence(child)) compare(child, gap.edited[index] as SyntaxNode, diff);
  }
}

interface Gap {
  old: SyntaxNode[];
  edited: SyntaxNode[];
  /** The unchanged node after it, on each side. */
  next?: [SyntaxNode, SyntaxNode];
}

function gapsBetween(old: SyntaxNode[], edited: SyntaxNode[]): Gap[] {
  // A comma before a closing bracket is a matter of style.
  const meant = (nodes: SyntaxNode[]) =>
    nodes.filter(({ text }, at) => text !== ',' || !/^[)\]}]$/.test(nodes[at + 1]?.kind ?? ''));
  const [from, to] = [meant(old), meant(edited)];
  const keys = (nodes: SyntaxNode[]) => nodes.map(({ text }) => keyOf(text));
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- every Nx command loads this package
  const parts = (require('diff') as typeof Diff).diffArrays(keys(from), keys(to), {
    maxEditLength: MOST_EDITS,
  });
  if (!parts) return [{ old: from, edited: to }];
  const gaps: Gap[] = [];
  let open: Gap | undefined;
  for (const { added, removed, count } of parts) {
    const [taken, given] = [added ? [] : from.splice(0, count), removed ? [] : to.splice(0, count)];
    if (added || removed) {
      if (!open) gaps.push((open = { old: [], edited: [] }));
      open.old.push(...taken);
      open.edited.push(...given);
    } else if (open) {
      open.next = [taken[0] as SyntaxNode, given[0] as SyntaxNode];
      open = undefined;
    }
  }
  return gaps;
}

/** Statements pair off by likeness. One that is inserted goes with the statement that follows it. */
function compareRuns({ old, edited, next }: Gap, diff: TreeDiff): void {
  if (old.length === edited.length)
    return old.forEach((node, index) => compare(node, edited[index] as SyntaxNode, diff));
  const isImport = ({ kind }: SyntaxNode) => kind.startsWith('import');
  let rest = edited.filter((node) => !isImport(node) || old.some(isImport));
  if (
    old.length === 1 &&
    rest.length > 1 &&
    !isImport(old[0] as SyntaxNode) &&
    !findPartner(old[0] as SyntaxNode, rest)
  )
    return void diff.changes.push({ old: old[0] as SyntaxNode, edited: rest });
  for (const [index, node] of old.entries()) {
    const isLastPair = rest.length === 1 && index === old.length - 1;
    const partner = isLastPair ? rest[0] : findPartner(node, rest.slice(0, 20));
    const run = partner ? rest.slice(0, rest.indexOf(partner) + 1) : [];
    const moved = partner ? findMovedOut(node, partner, rest.slice(run.length)) : [];
    rest = rest.slice(run.length + moved.length);
    if (moved.length > 0) diff.changes.push({ old: node, edited: [...run, ...moved] });
    else if (
      partner &&
      (run.length === 1 || run.slice(0, -1).some(({ text }) => /\b(import|require)\b/.test(text)))
    )
      compare(node, partner, diff);
    else diff.changes.push({ old: node, edited: run });
  }
  if (rest.length > 0 && next?.[0].isNamed && !rest.some(isImport))
    diff.changes.push({ old: next[0], edited: [...rest, next[1]] });
}

/** The statements that have left a node to stand right after it. */
function findMovedOut(node: SyntaxNode, partner: SyntaxNode, following: SyntaxNode[]): SyntaxNode[] {
  const [had, has] = [keyOf(node.text), keyOf(partner.text)];
  const countIn = (text: string, part: SyntaxNode) => text.split(keyOf(part.text)).length;
  const end = following.findIndex((one) => !one.isNamed || countIn(had, one) <= countIn(has, one));
  return end < 0 ? following : following.slice(0, end);
}

/** The share of words that two nodes have in common. */
function likenessOf(a: SyntaxNode, b: SyntaxNode): number {
  const wordsOf = ({ text }: SyntaxNode): string[] => text.match(/[\w$]+/g) ?? [];
  const [these, those] = [wordsOf(a), wordsOf(b)];
  const counts = new Map<string, number>();
  for (const word of those) counts.set(word, (counts.get(word) ?? 0) + 1);
  let shared = 0;
  for (const word of these) {
    const left = counts.get(word) ?? 0;
    if (left > 0) shared++;
    counts.set(word, left - 1);
  }
  return (2 * shared) / Math.max(1, these.length + those.length);
}
