// Releases up to 0.2.0 stored rules that they had not tested on whole files. What is left of those files is a diff.
import { fillPattern, matchPattern, parseCode, splice, type SyntaxNode } from '#syntax';
import { matchAt, placeAtMatch } from '../apply/place';
import { matchMessage } from '../message';
import type { Rule } from '../rule';
import { toMeaning } from '../words';

const IMPORT_LINE = /^\s*(import\b|from \S+ import\b|\w+ .*= require\()/;

interface ChangedLines {
  path: string;
  before: string;
  after: string;
}

/** `unexplained` means that some lines were changed where no rule fits, so the rules may be half of the fix. */
export function testOnLines(
  rules: readonly Rule[],
  changes: readonly ChangedLines[],
  message: string,
): 'reproduced' | 'unexplained' | 'refuted' {
  const hasImports = rules.some(({ imports, unimports }) => imports.length + unimports.length > 0);
  const verdicts = changes.map((change) => {
    const results = listResults(rules, change, message);
    if (results.some((result) => toMeaning(result) === toMeaning(change.after))) return 'reproduced';
    const isOfImports = `${change.before}\n${change.after}`
      .split('\n')
      .every((line) => !line.trim() || IMPORT_LINE.test(line));
    if (isOfImports && hasImports) return 'reproduced';
    // Lines that open or close a block show only a part of their edit.
    return results.length > 0 && isBalanced(change.before) === isBalanced(change.after)
      ? 'refuted'
      : 'unexplained';
  });
  if (verdicts.length === 0) return 'unexplained';
  return (['refuted', 'unexplained'] as const).find((verdict) => verdicts.includes(verdict)) ?? 'reproduced';
}

/** A diff does not say where the error was, so each place that fits is tried by itself, and all together. */
function listResults(rules: readonly Rule[], { path, before }: ChangedLines, message: string): string[] {
  // A line that opens a block can be parsed once the block is closed.
  const closing = /\{\s*$/.test(before) ? '}' : '';
  const source = parseCode(path, before + closing);
  if (!source) return [];
  const listNodes = (node: SyntaxNode): SyntaxNode[] =>
    node.named.flatMap((child) => [child, ...listNodes(child)]);
  const rewrites = listNodes(source.root).flatMap((node) =>
    rules.flatMap((rule) => {
      const given = matchMessage(rule.message, message);
      const match = rule.before === rule.after ? undefined : matchAt({ ...rule, roles: {} }, node, given);
      const main = match && placeAtMatch(rule, match)?.rewrite;
      if (main) return main;
      return rule.also.flatMap((also) => {
        const found = matchPattern(also.before, node, { given });
        const pieces = found && fillPattern(also.before, also.after, found);
        return found && pieces ? { start: found.start, end: found.end, pieces } : [];
      });
    }),
  );
  const tries =
    rewrites.length > 1
      ? [rewrites, ...rewrites.map((rewrite) => [rewrite])]
      : rewrites.map((rewrite) => [rewrite]);
  return tries.map((chosen) => splice(source, chosen).text.slice(0, closing ? -1 : undefined));
}

function isBalanced(code: string): boolean {
  return code.split(/[([{]/).length === code.split(/[)\]}]/).length;
}
