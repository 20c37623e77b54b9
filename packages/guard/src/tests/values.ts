import { isString, KINDS, stringOf, type SyntaxNode } from '#syntax';

/** The values that are written out in some code, in their order, each in one spelling. Types hold none, and a key is none. */
export function literalsIn(node: SyntaxNode): string[] {
  return literalNodesIn(node).flatMap(spell);
}

export function literalNodesIn(node: SyntaxNode): SyntaxNode[] {
  const isKey = (literal: SyntaxNode) =>
    literal.parent?.kind === 'pair' && literal.parent.named[0] === literal;
  const isOfPython = /\.pyi?$/.test(node.source.path);
  return node
    .findAll(...KINDS.literal)
    .filter(
      (literal) =>
        literal.isNamed && !/type$/.test(literal.parent?.kind ?? '') && (isOfPython || !isKey(literal)),
    );
}

/** A template gives each of its fixed parts, as the strings of a concatenation would. */
export function spell(literal: SyntaxNode): string[] {
  if (!isString(literal)) {
    const sign = /^unary/.test(literal.parent?.kind ?? '') && literal.parent?.text.startsWith('-') ? '-' : '';
    const number = Number(literal.text.replaceAll('_', ''));
    return [sign + (Number.isNaN(number) ? literal.text.toLowerCase() : String(number))];
  }
  const isTemplate = literal.named.some(({ kind }) => /substitution|interpolation/.test(kind));
  const parts = isTemplate
    ? literal.named.filter(({ kind }) => /fragment|content/.test(kind)).map(({ text }) => text)
    : [stringOf(literal) ?? ''];
  return parts.map(
    (part) =>
      `"${part
        .replace(/\\(?=['"`])/g, '')
        .replace(/\r?\n\s*/g, '\n')
        .replace(/['`]/g, '"')}"`,
  );
}
