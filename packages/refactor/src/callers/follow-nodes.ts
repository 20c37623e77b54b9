import { type FileMap, mapLines } from '#core';
import type { Source, SyntaxNode } from '#syntax';

/** Gives the same name or string in a later text, or nothing if its line has changed. */
export function followNodes(
  base: Source | undefined,
  source: Source,
): (node: SyntaxNode) => SyntaxNode | undefined {
  let lines: FileMap | undefined;
  return (node) => {
    lines ??= mapLines(base?.text, source.text);
    const line = lines.stayed.get(node.line);
    const column = node.start - Number(node.source.offsetAt(node.line)) + 1;
    const start = line === undefined ? undefined : source.offsetAt(line, column);
    const leaf = start === undefined ? undefined : source.leafAt(start);
    return [leaf, leaf?.parent].find(
      (found) => found?.kind === node.kind && found.start === start && found.text === node.text,
    );
  };
}
