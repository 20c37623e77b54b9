// Puts a new name for an old one, so that all else keeps its name.
import { findBinding, listUses, listVariables, type SyntaxNode } from '#syntax';
import type { Refactoring } from '../model/change';
import { readKey, withQuotes } from '../code/nodes';
import { type Edit, replace } from './edit';

const IDENTIFIER = /^[#\p{ID_Start}$_][\p{ID_Continue}$]*$/u;
const LIST = /^(object|object_pattern|class_body|interface_body|object_type|jsx_\w+_element)$/;

/** Gives nothing where the new name is taken, or cannot stand. */
export function renameKey(node: SyntaxNode, name: string, change: Refactoring): Edit[] | undefined {
  const { parent } = node;
  const isQuoted = node.kind === 'string_fragment';
  if (
    !parent ||
    (!isQuoted && parent.kind !== 'jsx_attribute' && !IDENTIFIER.test(name)) ||
    isTaken(node, name)
  )
    return undefined;
  if (node.kind.startsWith('shorthand')) return [replace(node, change, `${name}: ${node.text}`)];
  if (/^pair(_pattern)?$/.test(parent.kind) && parent.field('value')?.text === name)
    return [replace(parent, change, name)];
  if (!parent.kind.endsWith('_parameter')) return [replace(node, change, name)];

  const isFree =
    !findBinding(name, node) &&
    !listVariables(node.source, name).some((used) => parent.parent?.parent?.contains(used));
  return isFree ? [node, ...listUses(node)].map((use) => renameVariable(use, name, change)) : undefined;
}

/** A key that it stood for keeps its name. So does an export, unless the new name is to be handed on. */
export function renameVariable(
  node: SyntaxNode,
  name: string,
  change: Refactoring,
  { isHandedOn = false } = {},
): Edit {
  const { parent } = node;
  if (node.kind.startsWith('shorthand')) return replace(node, change, `${node.text}: ${name}`);
  if (parent?.kind === 'pair' && readKey(parent.field('key')) === name) return replace(parent, change, name);
  if (parent?.kind !== 'export_specifier') return replace(node, change, name);
  const given = parent.field('alias')?.text ?? (isHandedOn ? name : node.text);
  return replace({ start: node.start, end: parent.end }, change, writeAlias(name, given));
}

export function writeAlias(name: string, alias: string): string {
  return name === alias ? name : `${name} as ${alias}`;
}

function isTaken(node: SyntaxNode, name: string): boolean {
  const key = withQuotes(node);
  const readEntryKey = (entry: SyntaxNode) =>
    entry.field('name') ?? entry.field('key') ?? entry.named[0] ?? entry;
  const entry = [key, key.parent].find(
    (found) => found && LIST.test(found.parent?.kind ?? '') && readEntryKey(found) === key,
  );
  return entry?.parent?.named.some((sibling) => readKey(readEntryKey(sibling)) === name) ?? false;
}
