// Renames go by symbol, and a name that a rule brings must mean at the site what it meant in the examples.
import {
  findBinding,
  importsOf,
  isSequence,
  isVariable,
  listUses,
  listVariables,
  markupOf,
  type Rewrite,
  scopeOfBinding,
  type SyntaxNode,
} from '#syntax';
import { isRenaming, type Rule } from '../rule';
import { listNewVariables, wordsIn } from '../words';
import type { Doubt } from './doubt';
import { type Placed, textOf } from './write';

/** A variable gets another name. It is a declaration's, or else one that the file does not declare. */
interface Renaming {
  to: string;
  binding?: SyntaxNode;
  /** Apart from those that the rule's own rewrite covers. */
  places: SyntaxNode[];
}

/** Keeps the other side of `{ key }`, and the public name of an export. Gives nothing for the wrong kind of name. */
export function spellName(name: SyntaxNode, to: string, kind: Rule['renames']): Rewrite | undefined {
  const { start, end, text, parent } = name;
  if (name.kind.startsWith('shorthand_property_identifier'))
    return kind && { start, end, pieces: [kind === 'key' ? `${to}: ${text}` : `${text}: ${to}`] };
  if (parent?.kind === 'export_specifier' && parent.named.length === 1)
    return { start, end, pieces: [`${to} as ${text}`] };
  if (kind !== undefined && kind !== kindOfName(name)) return undefined;
  const alias = parent?.kind.endsWith('port_specifier') ? parent.named[1] : undefined;
  return alias?.text === to
    ? { start, end: alias.end, pieces: [to] }
    : { start, end, pieces: [to], node: name };
}

export function kindOfName(name: SyntaxNode): NonNullable<Rule['renames']> {
  return isVariable(name) || /port_specifier$|^dotted_name$/.test(name.parent?.kind ?? '')
    ? 'variable'
    : 'key';
}

export function listRenamings({ rule, match, rewrite }: Placed): Renaming[] {
  const { node, bindings } = match;
  const fill = (pattern: string) =>
    pattern.replace(/^\$(\d)$/, (slot, digit: string) => bindings[digit]?.text ?? slot);
  const isElsewhere = (name: SyntaxNode) => !node.contains(name);
  const renamings = rule.also.filter(isRenaming).map(({ before, after }): Renaming => {
    const binding = findBinding(fill(before), node);
    const unbound = () =>
      listVariables(node.source, fill(before)).filter((name) => !findBinding(name.text, name));
    const places = binding ? [binding, ...listUses(binding)] : unbound();
    return { to: fill(after), binding, places: places.filter(isElsewhere) };
  });
  if (!isRenaming(rule) || rule.renames === 'key' || !scopeOfBinding(node)) return renamings;
  const to = wordsIn(textOf(rewrite.pieces, node.source.text)).at(-1) ?? node.text;
  return [
    { to, binding: node, places: listUses(node) },
    ...renamings.filter(({ binding }) => binding !== node),
  ];
}

/** The names that an edit declares, each with where it would hold. */
export function listDeclared(placed: Placed): { word: string; scope: SyntaxNode }[] {
  const { rule, match } = placed;
  const block = match.node.ancestors.find(isSequence) ?? match.node.source.root;
  const locals = listNewVariables(rule).filter((word) => declares(rule.after, word));
  return [
    ...listRenamings(placed).flatMap(({ to, binding }) => {
      const scope = binding && scopeOfBinding(binding);
      return scope ? { word: to, scope } : [];
    }),
    ...locals.map((word) => ({
      word,
      scope: /^(const|let|var)\b|^\w+ =[^=>]/.test(rule.after) ? block : match.node,
    })),
  ];
}

export function doubtNames(placed: Placed): Doubt | undefined {
  const renamings = listRenamings(placed);
  if (renamings.some(changesPublicName)) return 'public-name';
  const isRenamed = (word: string) => renamings.some(({ to }) => to === word);
  const brought = listBroughtVariables(placed).filter((word) => !isRenamed(word));
  const captures = listDeclared(placed).some(({ word, scope }) =>
    listVariables(scope.source, word).some((name) => scope.contains(name) && !isDeclaredWithin(name, scope)),
  );
  return captures || renamings.some(isShadowed) || brought.some((word) => isTaken(word, placed))
    ? 'name-clash'
    : undefined;
}

/** The variables that a rule writes where it has matched, and does not declare. */
export function listBroughtVariables({ rule, match }: Placed): string[] {
  if (isRenaming(rule) && (rule.renames === 'key' || !isVariable(match.node))) return [];
  return [rule, ...rule.each].flatMap(listNewVariables).filter((word) => !declares(rule.after, word));
}

function declares(pattern: string, word: string): boolean {
  const name = word.replaceAll('$', '\\$');
  const parameter = String.raw`\b${name}\b[\w$,\s]*\)?\s*=>`;
  return new RegExp(
    String.raw`\b(const|let|var|for|catch|as)\s+\(?${name}\b|^\s*${name}\s*=[^=]|${parameter}`,
    'm',
  ).test(pattern);
}

function isDeclaredWithin(name: SyntaxNode, scope: SyntaxNode): boolean {
  const binding = findBinding(name.text, name);
  const inner = binding && scopeOfBinding(binding);
  return inner !== undefined && inner !== scope && scope.contains(inner);
}

function isShadowed({ to, binding, places }: Renaming): boolean {
  const scope = binding && scopeOfBinding(binding);
  return places.some((place) => {
    const rival = findBinding(to, place);
    const rivalScope = rival && scopeOfBinding(rival);
    return rivalScope !== undefined && (scope ?? place.source.root).contains(rivalScope);
  });
}

/** Other files import it, or a component's markup uses it. */
function changesPublicName({ binding }: Renaming): boolean {
  if (!binding || scopeOfBinding(binding) !== binding.source.root) return false;
  const isExported = binding.ancestors.some(({ kind }) => kind === 'export_statement');
  const flatten = (text: string) => text.replaceAll('-', '').toLowerCase();
  const { path, text } = binding.source;
  const isStore = path.endsWith('.svelte') && wordsIn(text).includes(`$${binding.text}`);
  return isExported || isStore || wordsIn(flatten(markupOf(binding.source))).includes(flatten(binding.text));
}

/** A learned rule brings only globals and its own imports. A person's may mean a variable that the site has. */
function isTaken(word: string, { rule, match: { node } }: Placed): boolean {
  const binding = findBinding(word, node);
  if (!rule.imports.some(({ local }) => local === word))
    return binding !== undefined && rule.examples !== undefined && !rule.message.includes(word);
  if (!binding) return false;
  const isImported = importsOf(node.source).some(({ bindings }) =>
    bindings.some(({ local }) => local === word),
  );
  return !isImported || scopeOfBinding(binding) !== node.source.root;
}
