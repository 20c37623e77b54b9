// Whether a rule gives what an example's author wrote.
import { importsOf, parseCode, type Rewrite, type Source, type Span, type SyntaxNode } from '#syntax';
import { isCommentRule, widenToBraces } from '../apply/comments';
import { editFile } from '../apply/edit-file';
import { hasTypes, placeInAnyRole } from '../apply/place';
import { type Placed, rewriteOf } from '../apply/write';
import type { Rule } from '../rule';
import type { TypeAt } from '../site';
import { toMeaning, wordsIn } from '../words';
import type { Taught } from './examples';
import type { TaughtFile } from './teach';

/** Only a type can excuse a rule from an example that its pattern fits. */
export function fitsExample(rule: Rule, { old, site }: Taught, typeAt?: TypeAt): boolean {
  const placed = placeInAnyRole(rule, old.source, site);
  return placed !== undefined && hasTypes(placed, typeAt);
}

export function reproducesExample(rule: Rule, example: Taught): boolean {
  const { old, nested, site } = example;
  const { text } = old.source;
  const rewrite = placeInAnyRole(rule, old.source, site)?.rewrite;
  if (!rewrite) return false;
  const wanted = writeVerbatim(example);
  if (rewrite.pieces.length === 0)
    return wanted.pieces.length === 0 && (isCommentRule(rule) || rewrite.start === wanted.start);

  // A hole's code may have had an edit of its own.
  const readEdited = ({ start, end }: Span) =>
    [...nested]
      .filter(([node]) => start <= node.start && node.end <= end)
      .sort(([left], [right]) => right.start - left.start)
      .reduce(
        (code, [node, partner]) =>
          code.slice(0, node.start - start) + partner.text + code.slice(node.end - start),
        text.slice(start, end),
      );
  const around = { start: Math.min(rewrite.start, wanted.start), end: Math.max(rewrite.end, wanted.end) };
  const render = ({ start, end, pieces }: Rewrite) =>
    readEdited({ start: around.start, end: start }) +
    pieces.map((piece) => (typeof piece === 'string' ? piece : readEdited(piece))).join('') +
    readEdited({ start: end, end: around.end });
  return toMeaning(`{${render(rewrite)}}`) === toMeaning(`{${render(wanted)}}`);
}

/**
 * Whether each example's own rule, or `preferred` where that fits, together give the whole file. An example that has no
 * rule is taken as it was written. Layout and comments do not count.
 */
export function reproducesFile({ old, edited, examples }: TaughtFile, preferred?: Rule): boolean {
  const chosen: Placed[] = [];
  const verbatim: Rewrite[] = [];
  for (const example of examples) {
    const rules = [...(preferred ? [preferred] : []), ...example.rules];
    const [placed] = rules.flatMap((rule) => placeInAnyRole(rule, old, example.site) ?? []);
    if (placed) chosen.push(placed);
    else verbatim.push(writeVerbatim(example));
  }
  const result = chosen.length > 0 ? parseCode(old.path, editFile(old, chosen, verbatim).text) : undefined;
  if (!result || toMeaning(readBody(result)) !== toMeaning(readBody(edited))) return false;

  // A rule may know several paths to one name, and what is taken as written needs its imports too.
  const excused = new Set([
    ...chosen.flatMap(({ rule }) => rule.imports.map(({ local }) => local)),
    ...examples.flatMap(({ rules, edited: nodes }) =>
      rules.length > 0 ? [] : nodes.flatMap(({ text }) => wordsIn(text)),
    ),
  ]);
  const made = new Set(listImported(result).map(({ key }) => key));
  return listImported(edited).every(({ key, local }) => made.has(key) || excused.has(local));
}

function writeVerbatim({ old, edited }: Taught): Rewrite {
  const [first] = edited;
  if (!first) return rewriteOf({ node: old, start: old.start, end: old.end }, []);
  return {
    start: old.start,
    end: old.end,
    pieces: [first.source.text.slice(first.start, edited.at(-1)?.end)],
  };
}

/** All but its comments and imports. */
function readBody(source: Source): string {
  const { root, text } = source;
  const comments = root.findAll('comment').map(widenToBraces);
  const skipped = [...comments, ...listImportStatements(source)].sort(
    (left, right) => left.start - right.start,
  );
  let body = '';
  let offset = 0;
  for (const { start, end } of skipped) {
    body += text.slice(offset, Math.max(offset, start));
    offset = Math.max(offset, end);
  }
  return body + text.slice(offset);
}

function listImportStatements(source: Source): SyntaxNode[] {
  return importsOf(source).flatMap(({ node, bindings }) => {
    if (node.kind.startsWith('import')) return node;
    const statement = node.ancestors.at(-2);
    return statement &&
      bindings.length > 0 &&
      /declaration$/.test(statement.kind) &&
      statement.named.length === 1 &&
      statement.end - node.end < 40
      ? statement
      : [];
  });
}

function listImported(source: Source): { key: string; local: string }[] {
  return importsOf(source).flatMap(({ from, bindings }) =>
    bindings.length > 0
      ? bindings.map(({ local, imported }) => ({ key: `${from} ${imported} ${local}`, local }))
      : { key: from, local: '' },
  );
}
