// Which declaration a name stands for, within one file.
import { isFunction, isMember } from './kinds';
import type { Source, SyntaxNode } from './node';
import { familyOf } from './parse';

const VARIABLE = /^((type_)?identifier|shorthand_property_identifier(_pattern)?)$/;
const PATTERN =
  /^(object|array|rest|tuple|list|list_splat|dictionary_splat)_pattern$|^(pattern_list|as_pattern_target)$/;
const BLOCK = /^(statement_block|for_statement|switch_body)$/;
const DECLARATION = /^((generator_)?function|(abstract_)?class|enum|interface|type_alias)_declaration$/;

const variablesBySource = new WeakMap<Source, Map<string, SyntaxNode[]>>();

/** Whether a name declares or uses a variable or a type. A member, a key and another module's name do not. */
export function isVariable(name: SyntaxNode): boolean {
  const { parent } = name;
  if (!parent || !VARIABLE.test(name.kind)) return false;
  const isFirst = parent.named[0] === name;
  if (isMember(parent) || /^nested_(type_)?identifier$/.test(parent.kind)) return isFirst;
  if (/^jsx_\w+_element$/.test(parent.kind)) return !/^[a-z]/.test(name.text);
  if (parent.kind === 'import_specifier') return parent.named.at(-1) === name;
  if (parent.kind === 'export_specifier') return isFirst && !parent.parent?.parent?.field('source');
  return !(parent.kind === 'keyword_argument' && isFirst);
}

/** Each place where a word declares or uses a variable. */
export function listVariables(source: Source, word: string): SyntaxNode[] {
  const byWord = variablesBySource.get(source) ?? new Map<string, SyntaxNode[]>();
  variablesBySource.set(source, byWord);
  const names = byWord.get(word) ?? findWords(source, word).filter(isVariable);
  byWord.set(word, names);
  return names;
}

/** The declaration that a word would stand for at a place. */
export function findBinding(word: string, place: SyntaxNode): SyntaxNode | undefined {
  const bindings = new Map<SyntaxNode | undefined, SyntaxNode>();
  for (const name of listVariables(place.source, word).toReversed()) bindings.set(scopeOfBinding(name), name);
  const scope = [place, ...place.ancestors].find((node) => bindings.has(node));
  return scope && bindings.get(scope);
}

/** The other places that stand for what a name declares. */
export function listUses(binding: SyntaxNode): SyntaxNode[] {
  const scope = scopeOfBinding(binding);
  const within = listVariables(binding.source, binding.text).filter((name) => scope?.contains(name));
  const scopes = new Set(within.map(scopeOfBinding));
  return within.filter(
    (name) => name !== binding && name.ancestors.find((node) => scopes.has(node)) === scope,
  );
}

/** The function, clause, block or file for which a name is declared here. A use has none. */
export function scopeOfBinding(name: SyntaxNode): SyntaxNode | undefined {
  if (!isVariable(name)) return undefined;
  const target = [name, ...name.ancestors].find((node) => !isInPattern(node));
  const holder = target?.parent;
  if (!target || !holder) return undefined;
  return familyOf(name.source.path) === 'python'
    ? findPythonScope(target, holder)
    : findJavaScriptScope(target, holder);
}

/** The tokens that are just this word, whether as a name or as all of a string. */
export function findWords(source: Source, word: string): SyntaxNode[] {
  const names = [];
  for (
    let at = source.text.indexOf(word);
    at >= 0 && word;
    at = source.text.indexOf(word, at + word.length)
  ) {
    if (/[\w$]/.test(source.text.charAt(at - 1) + source.text.charAt(at + word.length))) continue;
    const leaf = source.leafAt(at);
    if (leaf.start === at && leaf.text === word) names.push(leaf);
  }
  return names;
}

function isInPattern(node: SyntaxNode): boolean {
  const { parent } = node;
  if (!parent) return false;
  if (parent.kind === 'pair_pattern') return parent.field('value') === node;
  return parent.kind.endsWith('assignment_pattern')
    ? parent.field('left') === node
    : PATTERN.test(parent.kind);
}

function findJavaScriptScope(target: SyntaxNode, holder: SyntaxNode): SyntaxNode | undefined {
  const { kind, parent, ancestors } = holder;
  const { root } = holder.source;
  const findBlock = () => ancestors.find((node) => BLOCK.test(node.kind)) ?? root;
  const findFunction = () => ancestors.find(isFunction) ?? root;
  if (/^(import_(specifier|clause|require_clause)|namespace_import)$/.test(kind)) return root;
  if (kind === 'formal_parameters') return parent;
  if (/^(required|optional)_parameter$/.test(kind))
    return holder.field('pattern') === target ? parent?.parent : undefined;
  if (/^(arrow_function|catch_clause)$/.test(kind))
    return holder.field('parameter') === target ? holder : undefined;
  if (kind === 'for_in_statement') {
    const keyword = holder.field('kind');
    if (!keyword || holder.field('left') !== target) return undefined;
    return keyword.text === 'var' ? findFunction() : holder;
  }
  if (
    !DECLARATION.test(kind) &&
    !/^(variable_declarator|type_parameter|function_expression|class)$/.test(kind)
  )
    return undefined;
  if (holder.field('name') !== target) return undefined;
  if (kind === 'type_parameter') return parent?.parent;
  if (kind === 'function_expression' || kind === 'class') return holder;
  return parent?.kind === 'variable_declaration' ? findFunction() : findBlock();
}

function findPythonScope(target: SyntaxNode, holder: SyntaxNode): SyntaxNode | undefined {
  const { kind, parent, ancestors } = holder;
  const around = ancestors.find(isFunction) ?? holder.source.root;
  const isFirst = holder.named[0] === target;
  if (kind.endsWith('parameters')) return around;
  if (kind === 'for_in_clause') return isFirst ? parent : undefined;
  if (kind === 'aliased_import' || kind === 'as_pattern') return isFirst ? undefined : around;
  if (kind === 'dotted_name')
    return isFirst && /^import_/.test(parent?.kind ?? '') && parent?.field('module_name') !== holder
      ? around
      : undefined;
  return isFirst &&
    /_parameter$|^(assignment|for_statement|named_expression|(function|class)_definition)$/.test(kind)
    ? around
    : undefined;
}
