// What takes the place of the code that a rule has matched.
import { withoutBom } from '#disk';
import {
  elementsOf,
  fillPattern,
  isStatement,
  isValue,
  type Match,
  matchPattern,
  type Piece,
  type Rewrite,
  roleOf,
  type SyntaxNode,
} from '#syntax';
import type { Rule } from '../rule';

export interface Placed {
  rule: Rule;
  match: Match;
  rewrite: Rewrite;
}

export function writeMatch(rule: Rule, match: Match): Piece[] | undefined {
  const run = match.bindings.L?.nodes;
  if (rule.each.length === 0 || !run) return fillPattern(rule.before, rule.after, match);
  const isChain = rule.before === '$$$L';
  const items = elementsOf(run, { isChain });
  const { text } = match.node.source;
  const pieces: Piece[] = [];
  for (const [index, item] of items.entries()) {
    const previous = items[index - 1];
    const gap = previous ? text.slice(previous.end, item.start) : '';
    const written = writeItem(rule, item);
    // Two strings were kept apart for a reason, such as the length of a line.
    const wouldMerge =
      rule.join === '' && !!previous && [previous, item].every((node) => roleOf(node) === 'string');
    if (!written || wouldMerge || /\/[/*]|#/.test(gap) || (isChain && previous && gap.trim() !== '+'))
      return undefined;
    const joint = gap.trim() === rule.join?.trim() ? gap : (rule.join ?? gap);
    if (written.length > 0 && pieces.length > 0) pieces.push(joint);
    pieces.push(...written);
  }
  const isComplete = run.every(({ isNamed, text: sign }) => isNamed || sign === ',');
  return isComplete && items.length >= (isChain ? 2 : 1)
    ? fillPattern(rule.before, rule.after, match, { L: pieces })
    : undefined;
}

/** What is deleted takes its comma, or its line, with it. */
export function rewriteOf(
  { node, start, end }: Pick<Match, 'node' | 'start' | 'end'>,
  pieces: Piece[],
): Rewrite {
  const { text } = node.source;
  const statement = node.parent?.kind === 'expression_statement' ? node.parent : node;
  if (isStatement(statement) && needsNoSemicolon(pieces, text))
    return { start, end: statement.end, pieces, node: statement };
  if (pieces.length > 0) return { start, end, pieces, node };
  const siblings = node.parent?.children ?? [];
  const [previous, next, afterNext] = [-1, 1, 2].map((step) => siblings[siblings.indexOf(node) + step]);
  if (next?.text === ',' && afterNext?.isNamed) return { start, end: afterNext.start, pieces };
  if (previous?.text === ',') return { start: previous.start, end, pieces };
  return removeLine(node) ?? { start, end: node.end, pieces };
}

/** Gives nothing if a node shares its lines with other code. */
export function removeLine({ start, end, source: { text } }: SyntaxNode): Rewrite | undefined {
  const indent = withoutBom(text.slice(text.lastIndexOf('\n', start - 1) + 1, start));
  const rest = /^[ \t]*\r?\n/.exec(text.slice(end, end + 200))?.[0];
  return rest === undefined || indent.trim()
    ? undefined
    : { start: start - indent.length, end: end + rest.length, pieces: [] };
}

export function textOf(pieces: readonly Piece[], text: string): string {
  return pieces
    .map((piece) => (typeof piece === 'string' ? piece : text.slice(piece.start, piece.end)))
    .join('');
}

function writeItem({ each }: Rule, item: SyntaxNode): Piece[] | undefined {
  const fitting = each
    .filter(({ role }) => role === roleOf(item))
    .sort((left, right) => right.before.length - left.before.length);
  for (const { before, after } of fitting) {
    const match = matchPattern(before, item);
    if (match) return fillPattern(before, after, match);
  }
  return undefined;
}

function needsNoSemicolon(pieces: Piece[], text: string): boolean {
  const last = pieces.at(-1);
  const endsInValue = typeof last !== 'string' && !!last?.node && isValue(roleOf(last.node));
  return !endsInValue && /^(for|if|while|switch|try|function|class)\b.*\}$/s.test(textOf(pieces, text));
}
