// The imports that an edit has left with no use.
import { applyRewrites } from '../rewrite/apply';
import { markupOf, parseCode } from '../tree/components';
import type { Source, SyntaxNode } from '../tree/node';
import { familyOf } from '../tree/parse';
import { findBinding, findWords, isVariable, scopeOfBinding } from '../tree/scopes';
import { dropImport } from './edit-imports';
import { type Import, importsOf } from './imports';

/** What JSX may be compiled to. */
const OF_JSX = /^(React|h|jsx|createElement|Fragment)$/;
/** The tags of JSDoc that take a name with no braces. */
const NAMING_TAG = '@(see|throws|exception|extends|augments|implements|mixes|memberof|borrows|type)';

/** One that had no use before stays. So do those of a Python package's index, which others import. */
export function dropUnusedImports(before: Source, after: Source): Source {
  if (after.path.endsWith('__init__.py') || after.countErrors() > before.countErrors()) return after;
  const unused = importsOf(after)
    .filter(isPlain)
    .flatMap(({ from, bindings }) => bindings.map(({ local }) => ({ from, local })))
    .filter(({ local }) => !isUsed(local, after) && isUsed(local, before));
  return unused.reduce((source, { from, local }) => {
    const span = dropImport(source, local, { movedFrom: from });
    return (span && parseCode(source.path, applyRewrites(source.text, [{ ...span, text: '' }]))) ?? source;
  }, after);
}

/** Its statement does nothing else. */
function isPlain({ node }: Import): boolean {
  const { root } = node.source;
  const declaration = node.parent?.kind === 'variable_declarator' ? node.parent.parent : undefined;
  return node.parent === root || (declaration?.parent === root && declaration.named.length === 1);
}

function isUsed(name: string, source: Source): boolean {
  const statements = importsOf(source).map(({ node }) => (node.parent === source.root ? node : node.parent));
  const isOutside = (word: SyntaxNode) => !statements.some((statement) => statement?.contains(word));
  const word = `(?<![\\w$])${name.replace(/\W/g, '\\$&')}(?![\\w$])`;
  const isIn = (kind: string, pattern: string) =>
    source.root.findAll(kind).some(({ text }) => new RegExp(pattern).test(text));
  const mayBeUse = (found: SyntaxNode) => isVariable(found) || found.parent?.kind === 'ERROR';
  const uses = findWords(source, name).filter((found) => mayBeUse(found) && isOutside(found));
  // A parameter may ask for a fixture of pytest. An annotation and `__all__` name things in strings.
  if (familyOf(source.path) === 'python') return uses.length > 0 || isIn('string', word);
  return (
    uses.some((found) => !isShadowed(found)) ||
    isIn('comment', `(\\{@\\w+|@jsx\\w*)\\s+${word}`) ||
    isIn('comment', `^/\\*\\*[^]*(${NAMING_TAG}\\s+${word}|@(?!example)\\w+\\s*\\{[^@]*${word}[^@]*\\})`) ||
    (OF_JSX.test(name) && /<\/|\/>/.test(source.text)) ||
    // A template writes `PriceTag` as `price-tag` too.
    markupOf(source).replaceAll('-', '').toLowerCase().includes(name.toLowerCase())
  );
}

/** A value hides no type or namespace, a type hides no value, and a parameter hides nothing from a decorator. */
function isShadowed(name: SyntaxNode): boolean {
  const binding = findBinding(name.text, name);
  if (!binding || binding.start > name.start || scopeOfBinding(binding) === name.source.root) return false;
  const isType = ({ kind }: SyntaxNode) => kind === 'type_identifier';
  const looksOutside = name.ancestors.some(({ kind }) => /^(decorator|nested_type_identifier)$/.test(kind));
  return isType(binding) === isType(name) && !looksOutside;
}
