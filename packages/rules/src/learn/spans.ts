// Stretches of code, and the fixed text within strings.
import { isString, type Span, type SyntaxNode } from '#syntax';

export const spanOf = ({ start, end }: Span): Span => ({ start, end });
export const covers = (outer: Span, inner: Span) => outer.start <= inner.start && inner.end <= outer.end;
export const overlaps = (left: Span, right: Span) =>
  left.start < right.end && right.start < left.end && left.start < left.end;

/** The stretches of fixed text in a string or a template. */
export function spansOfText(node: SyntaxNode): Span[] {
  if (!isString(node)) return [];
  const borders = node.children.filter(({ kind }) => !/fragment|escape|content/.test(kind));
  return borders
    .slice(1)
    .map((border, index) => ({ start: (borders[index] as SyntaxNode).end, end: border.start }));
}

export function textsOf(node: SyntaxNode): string[] {
  return spansOfText(node).map(({ start, end }) => node.source.text.slice(start, end));
}

/** A plain string may have gained a prefix or a suffix. */
export function isAffix(content: string, part: string, holder: SyntaxNode): boolean {
  return (
    part === content ||
    (holder.kind === 'string' && content.length > 1 && (part.startsWith(content) || part.endsWith(content)))
  );
}
