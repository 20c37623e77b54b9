// A rule that removes a directive which is no longer needed, such as `// @ts-expect-error`, with its remark.
import type { Source, SyntaxNode } from '#syntax';
import type { Rewriting, Rule } from '../rule';
import { type Placed, removeLine } from './write';

const DIRECTIVE = /^(?:\/\/|\/\*+|#)\s*(@[\w-]+|\w+(?:-\w+)+)/;

export function isCommentRule({ before, after }: Rewriting): boolean {
  return after === '' && DIRECTIVE.test(before);
}

export function readDirective(comment: string): string | undefined {
  return DIRECTIVE.exec(comment)?.[1];
}

/** An error points at the comment, or at the start of its line. */
export function findComment(source: Source, offset: number): SyntaxNode | undefined {
  const start = offset + source.text.slice(offset, offset + 200).search(/[^ \t{]|$/);
  if (source.leafAt(start).start <= start) return undefined;
  return source.root.findAll('comment').find((comment) => comment.start <= start && start < comment.end);
}

/** In JSX a comment stands in braces of its own. */
export function widenToBraces(comment: SyntaxNode): SyntaxNode {
  const { parent } = comment;
  return parent?.kind === 'jsx_expression' && parent.named.length === 0 ? parent : comment;
}

export function placeAtComment(rule: Rule, source: Source, offset: number): Placed | undefined {
  const comment = findComment(source, offset);
  if (!comment || readDirective(comment.text) !== readDirective(rule.before) || comment.text.includes('\n'))
    return undefined;
  const node = widenToBraces(comment);
  const space = /[ \t]*$/.exec(source.text.slice(Math.max(0, node.start - 200), node.start))?.[0] ?? '';
  const rewrite = removeLine(node) ?? { start: node.start - space.length, end: node.end, pieces: [] };
  return { rule, rewrite, match: { node, start: node.start, end: node.end, bindings: {}, spans: [] } };
}
