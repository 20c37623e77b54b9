// A rewrite must keep the meaning of the code that it carries over. No check would notice most of these faults.
import {
  isFunction,
  isSequence,
  isStatement,
  KINDS,
  scopeOfBinding,
  type Span,
  type SyntaxNode,
  tokensOf,
} from '#syntax';
import { wordsIn } from '../words';
import type { Doubt } from './doubt';
import { type Placed, textOf } from './write';

const EFFECTS = [
  ...KINDS.call,
  ...KINDS.assignment,
  ...['update_expression', 'await_expression', 'yield_expression', 'await', 'yield', 'named_expression'],
];

/** What follows one of these in a pattern may run later, many times, or never. */
const CONDITIONS = /=>|&&|\|\||\?\??|\b(function|lambda|and|or)\b/g;

export function doubtMeaning(placed: Placed): Doubt | undefined {
  if (dropsExit(placed) || dropsBody(placed) || isUprooted(placed) || changesThis(placed))
    return 'drops-code';
  if (breaksPythonLine(placed)) return 'no-room';
  return evaluatesDifferently(placed) ? 'evaluates-differently' : undefined;
}

/** Code with effects must run as often as it did, as surely, and in the same order to all that it may change. */
function evaluatesDifferently({ rule, match, rewrite }: Placed): boolean {
  if (rewrite.pieces.length === 0) return false;
  const listUses = (pattern: string) =>
    tokensOf(pattern).flatMap((token) => {
      const nodes = 'name' in token ? match.bindings[token.name]?.nodes : undefined;
      const conditions = pattern.slice(0, token.start).match(CONDITIONS)?.length ?? 0;
      return nodes ? { hole: token.text, nodes, conditions } : [];
    });
  const [oldUses, newUses] = [listUses(rule.before), listUses(rule.after)];
  const pick = (uses: typeof oldUses, ...holes: string[]) => uses.filter(({ hole }) => holes.includes(hole));
  const spell = (uses: typeof oldUses) => [...new Set(uses.map(({ hole }) => hole))].join();
  // Branches may change places, as only one of them runs.
  const hasBranches = /\belse\b|\?[^.?]/.test(rule.before);

  return oldUses.some(({ hole, nodes, conditions }) => {
    if (!nodes.some(hasEffects)) return false;
    const uses = pick(newUses, hole);
    if (uses.length !== pick(oldUses, hole).length) return true;
    if (hasBranches || nodes.some(({ kind }) => /statement|block/.test(kind))) return false;
    const variables = listVariableWords(nodes);
    // A call may change what a variable holds, but not which value that is.
    const assigns = nodes.some((node) => node.findAll(...KINDS.assignment, 'update_expression').length > 0);
    const mayChange = (read: SyntaxNode[]) =>
      (assigns || read.some(({ kind }) => kind !== 'identifier')) &&
      listVariableWords(read).some((word) => variables.includes(word));
    const affected = oldUses.filter((use) => use.nodes.some(hasEffects) || mayChange(use.nodes));
    return (
      uses.every((use) => use.conditions > conditions) ||
      affected.some((use) => spell(pick(oldUses, hole, use.hole)) !== spell(pick(newUses, hole, use.hole)))
    );
  });
}

function listVariableWords(nodes: readonly SyntaxNode[]): string[] {
  return nodes
    .flatMap((node) => node.findAll('identifier', 'this', 'shorthand_property_identifier'))
    .map(({ text }) => text);
}

/** Without its only statement, an `if` or a loop would take the next one for its body. */
function dropsBody({ match: { node }, rewrite }: Placed): boolean {
  const statement = node.parent?.kind === 'expression_statement' ? node.parent : node;
  const { parent } = statement;
  if (rewrite.pieces.length > 0 || !isStatement(statement) || !parent) return false;
  return !isSequence(parent) || (parent.kind === 'block' && parent.named.length === 1);
}

/** An arrow has no `this` and no `arguments` of its own. */
function changesThis({ rule, match }: Placed): boolean {
  const countKeywords = (pattern: string) => wordsIn(pattern).filter((word) => word === 'function').length;
  const isArrowNow =
    countKeywords(rule.before) !== countKeywords(rule.after) && /=>/.test(rule.before + rule.after);
  return isArrowNow && /\b(this|arguments)\b/.test(match.node.text);
}

/** In Python only brackets let an expression go on in the next line. */
function breaksPythonLine({ rule, match }: Placed): boolean {
  const countBrackets = (pattern: string) => pattern.split(/[([{]/).length;
  return (
    rule.language === 'python' &&
    match.node.text.includes('\n') &&
    countBrackets(rule.after) < countBrackets(rule.before)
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
