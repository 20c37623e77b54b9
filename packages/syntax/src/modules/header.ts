import type { Source } from '../tree/node';

/** What tools read only at the top of a file, and what people expect there. */
const OF_FILE =
  /<reference|@(jest-|vitest-|jsx|ts-(no)?check|flow|file|module|package|license|format)|(eslint|oxlint)-(disable|env)(?!-)|biome-ignore-all|copyright|spdx|coding[:=]/i;
const OF_NEXT_LINE = /^\/\*\*|next-line|@ts-(ignore|expect-error)|(biome|prettier|istanbul|[cv]8)[- ]ignore/;

/** Where a file's first statement starts, with the comments that are about that statement. */
export function findEndOfHeader({ root, text }: Source): number {
  let start = root.children[0]?.start ?? text.length;
  const comments = root.findAll('comment').filter(({ end }) => end <= start);
  for (const comment of comments.toReversed()) {
    const isAttached = /^[ \t]*(\r?\n)?[ \t]*$/.test(text.slice(comment.end, start));
    if (!isAttached || OF_FILE.test(comment.text) || !OF_NEXT_LINE.test(comment.text)) break;
    start = comment.start;
  }
  return start;
}
