import { withoutBom } from '#disk';
import type { Source, SyntaxNode } from '../tree/node';

/** What tools read only at the top of a file, and what people expect there. */
const OF_FILE =
  /<reference|@(jest-|vitest-|jsx|ts-(no)?check|flow|file|module|package|license|format)|(eslint|oxlint)-(disable|env)(?!-)|biome-ignore-all|copyright|spdx|coding[:=]/i;
const DIRECTIVE =
  /^\/[/*]+\s*([\w:-]*next-line|@ts-(ignore|expect-error)|(biome|prettier|oxfmt|deno-lint|istanbul|[cv]8)[- ]ignore(?![- ](all|file|start|stop|end)))/;

/** Where a file's first statement starts, with the comments that are about that statement. */
export function findEndOfHeader({ root, text }: Source): number {
  let start = root.children[0]?.start ?? text.length;
  const comments = root.findAll('comment').filter(({ end }) => end <= start);
  for (const comment of comments.toReversed()) {
    const isAttached = /^[ \t]*(\r?\n)?[ \t]*$/.test(text.slice(comment.end, start));
    const isOfNextLine = comment.text.startsWith('/**') || DIRECTIVE.test(comment.text);
    if (!isAttached || OF_FILE.test(comment.text) || !isOfNextLine) break;
    start = comment.start;
  }
  return start;
}

/** Where a statement starts, with the comments that silence a tool for it. TypeScript's reach past other comments. */
export function findStartWithDirectives({ source: { root, text }, start }: SyntaxNode): number {
  let [first, reached] = [start, start];
  const comments = root.findAll('comment').filter(({ end }) => end <= start);
  for (const comment of comments.toReversed()) {
    const startsLine = /(^|\n)[ \t]*$/.test(withoutBom(text.slice(0, comment.start)));
    if (!startsLine || text.slice(comment.end, reached).trim() !== '') break;
    if (DIRECTIVE.test(comment.text)) first = comment.start;
    else if (OF_FILE.test(comment.text)) break;
    reached = comment.start;
  }
  return first;
}
