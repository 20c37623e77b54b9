import { findHunks } from '#core';
import type { Source, SyntaxNode } from '#syntax';

/** Gives the number that a line has in a later text, or nothing if the line has changed. Lines count from 1. */
export function followLines(before: string, after: string): (line: number) => number | undefined {
  const hunks = findHunks(before.split(/\r?\n/), after.split(/\r?\n/));
  return (line) => {
    if (hunks.some(({ start, end }) => start < line && line <= end)) return undefined;
    const above = hunks.filter(({ end }) => end < line);
    return above.reduce((moved, { start, end, lines }) => moved + lines.length - (end - start), line);
  };
}

/** The same for a name or a string. */
export function followNodes(
  base: Source | undefined,
  source: Source,
): (node: SyntaxNode) => SyntaxNode | undefined {
  let follow: ReturnType<typeof followLines> | undefined;
  return (node) => {
    follow ??= followLines(base?.text ?? '', source.text);
    const line = follow(node.line);
    const column = node.start - Number(node.source.offsetAt(node.line)) + 1;
    const start = line === undefined ? undefined : source.offsetAt(line, column);
    const leaf = start === undefined ? undefined : source.leafAt(start);
    return [leaf, leaf?.parent].find(
      (found) => found?.kind === node.kind && found.start === start && found.text === node.text,
    );
  };
}
