// Splits the edit of one file into one example for each error that it mends.
import {
  diffTrees,
  isCall,
  isMember,
  isName,
  isStatement,
  type NodeChange,
  roleOf,
  type SyntaxNode,
  type TreeDiff,
} from '#syntax';
import type { Rule } from '../rule';
import type { Site } from '../site';

/** Then a name is wrong wherever it stands, and what is done with it does not matter. */
const OF_A_NAME =
  /^TS\d+|deprecat|alias|renamed|canonical|not (defined|a function)|no attribute|undefined name|did you mean/i;

export interface Anchored extends Site {
  offset: number;
}

/** The smallest node that holds an error and its edit. */
export interface Example extends NodeChange {
  site: Anchored;
  /** The changes within it. */
  changes: NodeChange[];
}

export interface Taught extends Example {
  /** Nodes that survive with an edit of their own within them. */
  nested: Map<SyntaxNode, SyntaxNode>;
  /** Those that it gives by itself, the most specific first. */
  rules: Rule[];
}

/** Also gives the changes that are at no error. */
export function splitIntoExamples(old: SyntaxNode, edited: SyntaxNode, sites: readonly Anchored[]) {
  const diff = diffTrees(old, edited);
  const changesBySite = new Map<Anchored, NodeChange[]>(sites.map((site) => [site, []]));
  const loose: NodeChange[] = [];
  for (const change of diff.changes) {
    const near = sites
      .map((site) => ({ site, root: joinedRoot(change, site, diff) }))
      .filter(({ root }) => root);
    const sizeOf = ({ root }: (typeof near)[number]) => (root as SyntaxNode).end - (root as SyntaxNode).start;
    const [nearest] = near.sort(
      (left, right) => sizeOf(left) - sizeOf(right) || left.site.offset - right.site.offset,
    );
    const site = nearest?.site ?? findHeadingSite(change, sites);
    if (site) changesBySite.get(site)?.push(change);
    else loose.push(change);
  }

  const examples = [...changesBySite].flatMap(([site, changes]): Example[] => {
    const [first] = changes;
    if (!first) return [];
    const holdsAll = (node: SyntaxNode) =>
      holds(node, site) && changes.every((change) => node.contains(change.old));
    const root = widen([first.old, ...first.old.ancestors].find(holdsAll) as SyntaxNode, changes, site);
    const partner = diff.partners.get(root);
    const run = root === first.old ? first.edited : partner && [partner];
    return run ? [{ old: root, edited: run, site, changes }] : [];
  });
  return { examples, loose };
}

/** An error in the head of an `if` or a loop may be mended in its body too. Half of such an edit is a wrong rule. */
function findHeadingSite(change: NodeChange, sites: readonly Anchored[]): Anchored | undefined {
  if (isRenaming(change)) return undefined;
  const { old } = change;
  const statementOf = ({ offset }: Anchored) => old.source.leafAt(offset).ancestors.find(isStatement);
  const statements = old.ancestors.filter(({ kind }) =>
    /^(if|for|for_in|while|do|switch|try)_statement$/.test(kind),
  );
  const heading = statements.flatMap((statement) =>
    sites.filter((site) => statementOf(site) === statement || isOnlyChild(statementOf(site), statement)),
  );
  return heading.at(0);
}

function isRenaming({ old, edited }: NodeChange): boolean {
  return isName(old) && edited.length === 1 && isName(edited[0] as SyntaxNode);
}

function isOnlyChild(statement: SyntaxNode | undefined, outer: SyntaxNode): boolean {
  return statement?.parent?.parent === outer && statement.parent.named.length === 1;
}

function holds({ start, end }: SyntaxNode, { offset }: Anchored): boolean {
  return start <= offset && offset < end;
}

/** The node that holds a change and an error, if no statement's border lies between them. */
function joinedRoot({ old }: NodeChange, site: Anchored, { changes }: TreeDiff): SyntaxNode | undefined {
  if (holds(old, site)) {
    const hasInner = changes.some(
      (inner) => inner.old !== old && old.contains(inner.old) && holds(inner.old, site),
    );
    return hasInner ? undefined : old;
  }
  const root = old.ancestors.find((node) => holds(node, site));
  if (!root || roleOf(root) === 'block' || root.kind === 'class_body') return undefined;
  const between = [old, old.source.leafAt(site.offset)].flatMap((node) =>
    node.ancestors.filter((up) => root.contains(up) && up !== root),
  );
  return between.some(
    (node) => roleOf(node) === 'block' || (isStatement(node) && !/^(export|import)/.test(root.kind)),
  )
    ? undefined
    : root;
}

/** Another function may want other arguments, so an edit to a call's name or its arguments is about the whole call. */
function widen(root: SyntaxNode, changes: NodeChange[], { code, message }: Site): SyntaxNode {
  const { parent } = root;
  if (parent && /^argument/.test(root.kind)) return parent;
  if (!changes.every(isRenaming) || OF_A_NAME.test(`${code} ${message}`)) return root;
  const callee = parent && isMember(parent) && parent.named.at(-1) === root ? parent : root;
  return callee.parent && isCall(callee.parent) && callee.parent.named[0] === callee ? callee.parent : callee;
}
