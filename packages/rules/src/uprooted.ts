// Code that a rule carries over may depend on what the rule drops around it. A linter would not notice.
import { isFunction, type Piece, scopeOfBinding, type Span, type SyntaxNode, tokensOf } from '#syntax';
import { wordsIn } from './message';
import type { Rewriting } from './rule';

/** Whether the carried code uses a declaration that is dropped, or returns from a function that is. */
export function isUprooted(rule: Rewriting, node: SyntaxNode, pieces: readonly Piece[]): boolean {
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
  const code = tokensOf(pattern)
    .map(({ text }) => text)
    .join('');
  return code.split(/=>|function/).length;
}
