// Where one rule fits at one error, and what it would write there.
import {
  type Bindings,
  elementsOf,
  fillPattern,
  isCall,
  isChainLink,
  isMember,
  isStatement,
  isValue,
  keyOf,
  type Match,
  matchPattern,
  type Piece,
  type Rewrite,
  roleOf,
  type Source,
  type SyntaxNode,
  tokensOf,
} from '#syntax';
import { matchMessage } from './message';
import type { Rule, Site } from './rule';
import { isUprooted } from './uprooted';

const MOST_ANCESTORS = 12;

export interface Placed {
  rule: Rule;
  match: Match;
  rewrite: Rewrite;
}

/** What a node is to a larger expression that starts where it does. An error at that place may be about either. */
export function contextOf(node: SyntaxNode): string | undefined {
  const { parent } = node;
  if (!parent || parent.start !== node.start) return undefined;
  if (isMember(parent) || isCall(parent) || /^subscript/.test(parent.kind)) return 'receiver';
  const isOperation = /^(binary|comparison|update|assignment|augmented)/.test(parent.kind);
  return isOperation && !/^(&&|\|\|)$/.test(parent.children[1]?.text ?? '') ? 'operand' : undefined;
}

export function fitsError(rule: Rule, { code, message }: Site): Bindings | undefined {
  return rule.code === undefined || rule.code === code ? matchMessage(rule.message, message) : undefined;
}

/** Gives nothing if it fits nowhere, or in two ways. */
export function placeRule(rule: Rule, source: Source, site: Site): Placed | undefined {
  const given = fitsError(rule, site);
  const offset = given && site.line !== undefined ? source.offsetAt(site.line, site.column) : undefined;
  if (offset === undefined) return undefined;
  const leaf = source.leafAt(offset);
  const anchor =
    rule.at === undefined || site.column === undefined
      ? -1
      : tokensOf(rule.before).findIndex(({ start }) => start === rule.before.indexOf(rule.at as string));

  const fits = candidatesAt(leaf, site).flatMap((node) => {
    const match = matchAt(rule, node, given);
    const pieces =
      match && (anchor < 0 || match.spans[anchor]?.start === leaf.start) ? writeFor(rule, match) : undefined;
    return match && pieces && !isUprooted(rule, node, pieces)
      ? { rule, match, rewrite: rewriteOf(match, pieces) }
      : [];
  });
  return new Set(fits.map(describeResult)).size === 1 ? fits[0] : undefined;
}

export function matchAt(rule: Rule, node: SyntaxNode, given?: Bindings): Match | undefined {
  const context = rule.inside && contextOf(node);
  if (isChainLink(node) || (context && !rule.inside?.includes(context))) return undefined;
  const match = matchPattern(rule.before, node, { given, roles: rule.roles });
  return match && !rule.not.some((code) => keyOf(code) === keyOf(codeAt(node))) ? match : undefined;
}

/** What a counter-example holds. A name alone would stand for every place that its rule fits. */
export function codeAt(node: SyntaxNode): string {
  return (node.named.length === 0 && node.parent ? node.parent : node).text;
}

/** Equal for two ways of making the same edit. */
export function describeResult({ rewrite, match }: Placed): string {
  const { text } = match.node.source;
  const written = textOf(rewrite.pieces, text);
  const start = text.lastIndexOf('\n', rewrite.start) + 1;
  const end = rewrite.end + text.slice(rewrite.end, rewrite.end + 500).search(/\n|$/);
  const old = text.slice(start, end).split('\n');
  const now = (text.slice(start, rewrite.start) + written + text.slice(rewrite.end, end)).split('\n');
  // A rule may match a name or the whole method around it, so the lines that stay do not count.
  for (const edge of [0, -1])
    while (old.length > 1 && now.length > 1 && old.at(edge) === now.at(edge))
      for (const lines of [old, now]) lines.splice(edge, 1);
  return keyOf(now.join('\n')).replace(/[()]/g, '');
}

function candidatesAt(leaf: SyntaxNode, { column }: Site): SyntaxNode[] {
  const around = [leaf, ...leaf.ancestors]
    .filter(({ isNamed, parent }) => isNamed && parent)
    .slice(0, MOST_ANCESTORS);
  if (column !== undefined) return around;
  const within = (node: SyntaxNode): SyntaxNode[] => [
    node,
    ...node.named.filter(({ line }) => line === leaf.line).flatMap(within),
  ];
  return within(around.findLast(({ start }) => start === leaf.start) ?? leaf);
}

function writeFor(rule: Rule, match: Match): Piece[] | undefined {
  const run = match.bindings.L?.nodes;
  if (rule.each.length === 0 || !run) return fillPattern(rule.before, rule.after, match);
  const isChain = rule.before === '$$$L';
  const items = elementsOf(run, { isChain });
  const { text } = match.node.source;
  const pieces: Piece[] = [];
  for (const [index, item] of items.entries()) {
    const previous = items[index - 1];
    const gap = previous ? text.slice(previous.end, item.start) : '';
    const own = writeItem(rule, item);
    // Two strings were kept apart for a reason, such as the length of a line.
    const wouldMerge =
      rule.join === '' && !!previous && [previous, item].every((one) => roleOf(one) === 'string');
    if (!own || wouldMerge || /\/[/*]|#/.test(gap) || (isChain && previous && gap.trim() !== '+'))
      return undefined;
    if (own.length > 0)
      pieces.push(
        ...(pieces.length > 0 ? [gap.trim() === rule.join?.trim() ? gap : (rule.join ?? gap)] : []),
        ...own,
      );
  }
  const isComplete = run.every(({ isNamed, text: sign }) => isNamed || sign === ',');
  return isComplete && items.length >= (isChain ? 2 : 1)
    ? fillPattern(rule.before, rule.after, match, { L: pieces })
    : undefined;
}

function writeItem({ each }: Rule, item: SyntaxNode): Piece[] | undefined {
  const fitting = each
    .filter(({ role }) => role === roleOf(item))
    .sort((a, b) => b.before.length - a.before.length);
  for (const { before, after } of fitting) {
    const match = matchPattern(before, item);
    if (match) return fillPattern(before, after, match);
  }
  return undefined;
}

/** What is deleted takes its comma, or its line, with it. */
export function rewriteOf({ node, start, end }: Match, pieces: Piece[]): Rewrite {
  const { text } = node.source;
  const statement = node.parent?.kind === 'expression_statement' ? node.parent : node;
  if (isStatement(statement) && needsNoSemicolon(pieces, text))
    return { start, end: statement.end, pieces, node: statement };
  if (pieces.length > 0) return { start, end, pieces, node };
  const siblings = node.parent?.children ?? [];
  const [previous, next, afterNext] = [-1, 1, 2].map((step) => siblings[siblings.indexOf(node) + step]);
  if (next?.text === ',' && afterNext?.isNamed) return { start, end: afterNext.start, pieces };
  if (previous?.text === ',') return { start: previous.start, end, pieces };
  const lineStart = text.lastIndexOf('\n', start - 1) + 1;
  const rest = /^[ \t]*\r?\n/.exec(text.slice(node.end, node.end + 200))?.[0];
  const isAlone = rest !== undefined && !text.slice(lineStart, start).trim();
  return isAlone
    ? { start: lineStart, end: node.end + rest.length, pieces }
    : { start, end: node.end, pieces };
}

function needsNoSemicolon(pieces: Piece[], text: string): boolean {
  const last = pieces.at(-1);
  const endsInValue = typeof last !== 'string' && !!last?.node && isValue(roleOf(last.node));
  return !endsInValue && /^(for|if|while|switch|try|function|class)\b.*\}$/s.test(textOf(pieces, text));
}

function textOf(pieces: readonly Piece[], text: string): string {
  return pieces
    .map((piece) => (typeof piece === 'string' ? piece : text.slice(piece.start, piece.end)))
    .join('');
}
