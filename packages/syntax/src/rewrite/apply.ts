import type { Span } from './match';

/** For rewrites that are plain text and do not overlap. */
export function applyRewrites(text: string, rewrites: readonly (Span & { text: string })[]): string {
  let result = '';
  let position = 0;
  for (const rewrite of rewrites.toSorted((left, right) => left.start - right.start)) {
    result += text.slice(position, rewrite.start) + rewrite.text;
    position = rewrite.end;
  }
  return result + text.slice(position);
}
