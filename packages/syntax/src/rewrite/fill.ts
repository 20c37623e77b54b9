// Writes a pattern out for one match, in the style of the file that it goes into.
import type * as Diff from 'diff';
import type { SyntaxNode } from '../tree/node';
import { familyOf } from '../tree/parse';
import { findGapInBrackets, fitToOneLine, pairClosers, restyleGap } from './layout';
import type { Match, Span } from './match';
import { type Token, tokensOf } from './pattern';

/** New text, or a stretch of the old. A stretch that is one value or type may need brackets where it now stands. */
export type Piece = string | (Span & { node?: SyntaxNode });

/** `lists` has what stands for some list holes in place of their own text. Gives nothing if a hole cannot be filled. */
export function fillPattern(
  before: string,
  written: string,
  match: Match,
  lists: Record<string, Piece[]> = {},
): Piece[] | undefined {
  const { text } = match.node.source;
  const after = fitToOneLine(before, written, match);
  const tokens = tokensOf(after);
  const origins = alignTokens(tokensOf(before), tokens);
  const isInTemplate = after.includes('`');
  // Within a template, a regex or JSX, a space is text.
  const findKeptGap = (index: number, previous: number) =>
    /[`/]/.test(after)
      ? undefined
      : findGapInBrackets(index, previous, { before: tokensOf(before), after: tokens, origins }, match);
  const isEmpty = (token: Token | undefined) =>
    token?.type === 'list' && (lists[token.name]?.length ?? match.bindings[token.name]?.text.length) === 0;
  // In Python, `(a,)` is a tuple and `(a)` is not.
  const isPython = familyOf(match.node.source.path) === 'python';
  // An empty list takes its comma with it, and the file decides on a comma before its own bracket.
  const isSpareComma = (index: number) =>
    tokens[index]?.text === ',' &&
    (isEmpty(tokens[index - 1]) ||
      (isEmpty(tokens[index + 1]) && /^[)\]}]$/.test(tokens[index + 2]?.text ?? '') && !isPython) ||
      (/^[)\]}]$/.test(tokens[index + 1]?.text ?? '') && findKeptGap(index + 1, index) !== undefined));

  const pieces: Piece[] = [];
  let previous = -1;
  for (const [index, token] of tokens.entries()) {
    if (isEmpty(token) || isSpareComma(index)) continue;
    const filled = fillToken(token, match, lists, isInTemplate);
    if (!filled) return undefined;
    const [from, to] = [origins[previous], origins[index]];
    // Where two tokens were neighbours already, what stood between them stays.
    const gap =
      from !== undefined && to === from + 1
        ? text.slice(match.spans[from]?.end, match.spans[to]?.start)
        : (findKeptGap(index, previous) ??
          restyleGap(after.slice(tokens[previous]?.end, tokens[previous + 1]?.start), match));
    pieces.push(previous < 0 ? '' : gap, ...filled);
    previous = index;
  }
  return pieces;
}

function fillToken(
  token: Token,
  match: Match,
  lists: Record<string, Piece[]>,
  isInTemplate: boolean,
): Piece[] | undefined {
  if (token.type === 'string') {
    const parts = token.parts.map((part, index) => (index % 2 === 0 ? part : match.bindings[part]?.text));
    const content = parts.join('');
    const preferred = isInTemplate ? (token.text[0] as string) : quoteFor(match);
    const quote = [preferred, "'", '"'].find((one) => !content.replace(/\\./g, '').includes(one));
    return parts.includes(undefined) || !quote ? undefined : [quote + content + quote];
  }
  if (!('name' in token)) return [token.text];
  const binding = match.bindings[token.name];
  if (!binding || lists[token.name]) return lists[token.name];
  const { text, start, end, nodes } = binding;
  if (start === undefined || end === undefined) return /`|\$\{/.test(text) ? undefined : [text];
  return [{ start, end, node: token.type === 'hole' ? nodes?.[0] : undefined }];
}

/** That of the string which is replaced, or else of the file's first. */
function quoteFor({ node }: Match): string {
  const first = (text: string) => /(?:^|[(=,:[]|from|import)\s*(['"])/m.exec(text)?.[1];
  return first(node.text) ?? first(node.source.text) ?? "'";
}

const alignments = new WeakMap<Token[], WeakMap<Token[], (number | undefined)[]>>();

/** For each token of the new pattern, the index of the old one that it is. */
function alignTokens(before: Token[], after: Token[]): (number | undefined)[] {
  const known = alignments.get(before)?.get(after);
  if (known) return known;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- every Nx command loads this package
  const { diffArrays } = require('diff') as typeof Diff;
  let at = 0;
  const aligned = diffArrays(
    before.map(({ text }) => text),
    after.map(({ text }) => text),
  ).flatMap(({ added, removed, count }) => {
    const own = Array.from({ length: count }, () => (added ? undefined : at++));
    return removed ? [] : own;
  });
  const origins = pairClosers({ before, after, origins: aligned });
  alignments.set(before, (alignments.get(before) ?? new WeakMap()).set(after, origins));
  return origins;
}
