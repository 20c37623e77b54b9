// The white space between the tokens that a rewrite writes. It follows the code that is there, and not the example.
import { lineEndingOf } from '#disk';
import type { Match } from './match';
import type { Token } from './pattern';

const OPENER = /^[([{]$/;
const CLOSER = /^[)\]}]$/;

interface Alignment {
  before: Token[];
  after: Token[];
  /** For each token of `after`, the index of the one in `before` that it is. */
  origins: (number | undefined)[];
}

/** What stands before the token at `index`, where brackets that were there already decide that. */
export function findGapInBrackets(
  index: number,
  previous: number,
  { before, after, origins }: Alignment,
  { node, spans }: Match,
): string | undefined {
  const { opener, closer } = findBrackets(after, index);
  const oldOpener = spans[origins[opener] ?? -1];
  const oldCloser = origins[closer];
  if (!oldOpener || oldCloser === undefined || findBrackets(before, oldCloser).opener !== origins[opener])
    return undefined;
  const { text } = node.source;
  const leading = /^\s*/.exec(text.slice(oldOpener.end, node.end))?.[0];
  const isFormerlyEmpty = oldOpener.end === spans[oldCloser - 1]?.end;
  if (isFormerlyEmpty) return undefined;
  if (index === closer) return text.slice(spans[oldCloser - 1]?.end, spans[oldCloser]?.start);
  if (previous === opener) return leading;
  if (after[previous]?.text !== ',') return undefined;
  return leading?.includes('\n') ? leading : ' ';
}

/** A closing bracket is an old one only if its opening bracket is, and then it is that one's partner. */
export function pairClosers({ before, after, origins }: Alignment): Alignment['origins'] {
  return origins.map((origin, index) => {
    const { opener } = findBrackets(after, index);
    if (!CLOSER.test(after[index]?.text ?? '') || opener < 0) return origin;
    const oldOpener = origins[opener];
    const closer = oldOpener === undefined ? -1 : findBrackets(before, oldOpener + 1).closer;
    return closer < 0 ? undefined : closer;
  });
}

/** A pattern's lines start at no indentation, and each level is a tab. */
export function restyleGap(gap: string, { node }: Match): string {
  if (!gap.includes('\n')) return gap;
  const { text } = node.source;
  const lineStart = text.lastIndexOf('\n', node.start - 1) + 1;
  const indent = /^[ \t]*/.exec(text.slice(lineStart, node.start))?.[0] ?? '';
  const unit = /^(\t| {2,8})(?=[^\s*])/m.exec(text)?.[1] ?? '  ';
  const ending = lineEndingOf(text);
  return gap.replace(/\n(\t*)/g, (_, levels: string) => ending + indent + unit.repeat(levels.length));
}

/** An expression that was too long for a line in the example stays on one line where it stood on one. */
export function fitToOneLine(before: string, after: string, { node }: Match): string {
  if (!before.includes('\n') || node.text.includes('\n') || /[;`]|\/\//.test(after)) return after;
  return after
    .replace(/,(?=\s*[)\]}])/g, '')
    .replace(/(?<=[([])\s*\n\s*|\s*\n\s*(?=[)\].])/g, '')
    .replace(/\s*\n\s*/g, ' ');
}

/** The innermost pair around the gap before a token. An index is -1 where there is none. */
function findBrackets(tokens: readonly Token[], index: number): { opener: number; closer: number } {
  const findUnmatched = (from: number, step: number, wanted: RegExp, counterpart: RegExp) => {
    let depth = 0;
    for (let at = from, token = tokens[at]; token; token = tokens[(at += step)]) {
      if (wanted.test(token.text) && depth-- === 0) return at;
      if (counterpart.test(token.text)) depth++;
    }
    return -1;
  };
  return {
    opener: findUnmatched(index - 1, -1, OPENER, CLOSER),
    closer: findUnmatched(index, 1, CLOSER, OPENER),
  };
}
