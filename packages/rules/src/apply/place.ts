// Where one rule fits at one error, and what it would write there.
import {
  type Bindings,
  isCall,
  isChainLink,
  isMember,
  type Match,
  matchPattern,
  type Source,
  type SyntaxNode,
  tokensOf,
} from '#syntax';
import { matchMessage, quotedIn } from '../message';
import { isRenaming, type Rule } from '../rule';
import type { Site, TypeAt } from '../site';
import { toMeaning } from '../words';
import { isCommentRule, placeAtComment } from './comments';
import { spellName } from './names';
import { type Placed, rewriteOf, textOf, writeMatch } from './write';

const MOST_ANCESTORS = 12;

export function fitsError(rule: Rule, { code, message }: Site): Bindings | undefined {
  return rule.code === undefined || rule.code === code ? matchMessage(rule.message, message) : undefined;
}

/** Gives nothing if it fits nowhere, or in two ways. */
export function placeRule(rule: Rule, source: Source, site: Site): Placed | undefined {
  const given = fitsError(rule, site);
  const offset = given && site.line !== undefined ? source.offsetAt(site.line, site.column) : undefined;
  if (offset === undefined) return undefined;
  if (isCommentRule(rule)) return placeAtComment(rule, source, offset);
  const leaf = source.leafAt(offset);
  const anchor = site.column === undefined ? -1 : findAnchor(rule);
  const fits = listCandidates(leaf, site).flatMap((node) => {
    const match = matchAt(rule, node, given);
    const isAnchored = match && (anchor < 0 || match.spans[anchor]?.start === leaf.start);
    return (isAnchored && placeAtMatch(rule, match)) || [];
  });
  // An error at the start of `a && b` may be about `a` or about both. Only an example shows which.
  const operands = rule.inside?.includes('condition')
    ? fits.filter(({ match }) => !isLogical(match.node))
    : fits;
  const named =
    operands.length > 1
      ? operands.filter(({ match }) => quotedIn(site.message).includes(match.node.text))
      : [];
  const meant = named.length > 0 ? named : operands;
  // Two wraps may differ only in the brackets that they have yet to get.
  const describe = rule.inside ? ({ match }: Placed) => `${match.start} ${match.end}` : describeResult;
  return new Set(meant.map(describe)).size === 1 ? meant[0] : undefined;
}

/** The roles of its holes only say where it has been seen, so they do not excuse it from an example. */
export function placeInAnyRole(rule: Rule, source: Source, site: Site): Placed | undefined {
  const placed = placeRule(rule, source, site) ?? placeRule({ ...rule, roles: {} }, source, site);
  return placed && { ...placed, rule };
}

export function placeAtMatch(rule: Rule, match: Match): Placed | undefined {
  const pieces = writeMatch(rule, match);
  if (!pieces) return undefined;
  if (!isRenaming(rule)) return { rule, match, rewrite: rewriteOf(match, pieces) };
  const rewrite = spellName(match.node, textOf(pieces, match.node.source.text), rule.renames);
  return rewrite && { rule, match, rewrite };
}

export function matchAt(rule: Rule, node: SyntaxNode, given?: Bindings): Match | undefined {
  const context = rule.inside && contextOf(node);
  if (isChainLink(node) || (context && !rule.inside?.includes(context))) return undefined;
  return matchPattern(rule.before, node, { given, roles: rule.roles });
}

/** A hole whose type is part of the rule must be known to have that type. */
export function hasTypes({ rule, match }: Placed, typeAt: TypeAt | undefined): boolean {
  return Object.entries(rule.types ?? {}).every(([name, types]) => {
    const [node] = match.bindings[name]?.nodes ?? [];
    const type = node && typeAt?.(node);
    return type !== undefined && types.includes(type);
  });
}

/** What a node is to a larger expression that starts where it does, or to a `!`. The fix may be about either. */
export function contextOf(node: SyntaxNode): string | undefined {
  const { parent } = node;
  if (parent && /^(!|not)$/.test(parent.children[0]?.kind ?? '')) return 'negated';
  if (!parent || parent.start !== node.start) return undefined;
  if (isMember(parent) || isCall(parent) || /^subscript/.test(parent.kind)) return 'receiver';
  const isOperation = /^(binary|comparison|update|assignment|augmented)/.test(parent.kind);
  return isOperation && !isLogical(parent) ? 'operand' : undefined;
}

/** What a counter-example holds. A name alone would stand for every place that its rule fits. */
export function codeAt(node: SyntaxNode): string {
  return (node.named.length === 0 && node.parent?.parent ? node.parent : node).text;
}

/** Equal for two ways of making the same edit. */
export function describeResult({ rewrite, match }: Placed): string {
  const { text } = match.node.source;
  const start = text.lastIndexOf('\n', rewrite.start) + 1;
  const end = rewrite.end + text.slice(rewrite.end, rewrite.end + 500).search(/\n|$/);
  const written =
    text.slice(start, rewrite.start) + textOf(rewrite.pieces, text) + text.slice(rewrite.end, end);
  const oldLines = text.slice(start, end).split('\n');
  const newLines = written.split('\n');
  // A rule may match a name or the whole method around it, so the lines that stay do not count.
  for (const edge of [0, -1])
    while (oldLines.length > 1 && newLines.length > 1 && oldLines.at(edge) === newLines.at(edge))
      for (const lines of [oldLines, newLines]) lines.splice(edge, 1);
  return toMeaning(newLines.join('\n'));
}

function findAnchor({ before, at }: Rule): number {
  return at === undefined ? -1 : tokensOf(before).findIndex(({ start }) => start === before.indexOf(at));
}

export function isLogical({ kind, children }: SyntaxNode): boolean {
  return /^(binary|boolean|ternary)_/.test(kind) && /^(&&|\|\||\?|and|or)$/.test(children[1]?.text ?? '');
}

function listCandidates(leaf: SyntaxNode, { column }: Site): SyntaxNode[] {
  const around = [leaf, ...leaf.ancestors]
    .filter(({ isNamed, parent }) => isNamed && parent)
    .slice(0, MOST_ANCESTORS);
  if (column !== undefined) return around;
  const listWithin = (node: SyntaxNode): SyntaxNode[] => [
    node,
    ...node.named.filter(({ line }) => line === leaf.line).flatMap(listWithin),
  ];
  return listWithin(around.findLast(({ start }) => start === leaf.start) ?? leaf);
}
