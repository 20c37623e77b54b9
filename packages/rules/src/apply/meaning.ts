// A rewrite must keep the meaning of the code that it carries over. No check would notice most of these faults.
import { isFunction, KINDS, scopeOfBinding, type Span, type SyntaxNode, tokensOf } from '#syntax';
import { wordsIn } from '../words';
import type { Doubt } from './doubt';
import { type Placed, textOf } from './write';

const EFFECTS = [
  ...KINDS.call,
  ...KINDS.assignment,
  ...['update_expression', 'await_expression', 'yield_expression', 'await', 'yield', 'named_expression'],
];

export function doubtMeaning(placed: Placed): Doubt | undefined {
  if (dropsExit(placed) || isUprooted(placed)) return 'drops-code';
  return evaluatesDifferently(placed) ? 'evaluates-differently' : undefined;
}

/** Code with effects must run as often as it did, and in the same order. */
function evaluatesDifferently({ rule, match, rewrite }: Placed): boolean {
  const listHoles = (pattern: string) =>
    tokensOf(pattern).flatMap((token) => {
      const nodes = 'name' in token ? match.bindings[token.name]?.nodes : undefined;
      return nodes?.some(hasEffects) ? token.text : [];
    });
  const [oldOrder, newOrder] = [listHoles(rule.before), listHoles(rule.after)];
  if (rewrite.pieces.length === 0) return false;
  const isStatements = (hole: string) =>
    match.bindings[hole.slice(-1)]?.nodes?.some(({ kind }) => /statement|block/.test(kind));
  const keepValues = (holes: string[]) => holes.filter((hole) => !isStatements(hole)).join();
  // Branches may change places, as only one of them runs.
  const hasBranches = /\belse\b|\?[^.?]/.test(rule.before);
  return (
    oldOrder.toSorted().join() !== newOrder.toSorted().join() ||
    (!hasBranches && keepValues(oldOrder) !== keepValues(newOrder))
  );
}

function hasEffects(node: SyntaxNode): boolean {
  const isDeferred = (effect: SyntaxNode) =>
    effect.ancestors.some((around) => isFunction(around) && node.contains(around));
  return node.findAll(...EFFECTS).some((effect) => !isDeferred(effect));
}

/** A statement that returned or threw a value must still do so. */
function dropsExit({ match: { node }, rewrite }: Placed): boolean {
  const isExit = /^(return|throw|raise)_statement$/.test(node.kind) && node.named.length > 0;
  return isExit && !/\b(return|throw|raise)\b/.test(textOf(rewrite.pieces, node.source.text));
}

/** Whether the carried code uses a declaration that is dropped, or returns from a function that is. */
function isUprooted({ rule, match: { node }, rewrite: { pieces } }: Placed): boolean {
  const carried = pieces.filter((piece) => typeof piece !== 'string');
  const isCarried = ({ start, end }: Span) => carried.some((span) => span.start <= start && end <= span.end);
  const kept = new Set(pieces.flatMap((piece) => (typeof piece === 'string' ? wordsIn(piece) : [])));
  const names = node.findAll('identifier');
  const dropped = names.filter((name) => !isCarried(name) && !kept.has(name.text) && scopeOfBinding(name));
  if (dropped.some(({ text }) => names.some((use) => use.text === text && isCarried(use)))) return true;

  if (countFunctions(rule.after) >= countFunctions(rule.before)) return false;
  return node.findAll('return_statement').some((exit) => {
    const owner = exit.ancestors.find(isFunction);
    return isCarried(exit) && owner !== undefined && node.contains(owner) && !isCarried(owner);
  });
}

function countFunctions(pattern: string): number {
  const code = tokensOf(pattern).map(({ text }) => text);
  return code.join('').split(/=>|function/).length;
}
