// What becomes of each name that a file takes from a module, once its route is known.
import {
  addImport,
  findBinding,
  findWords,
  importsOf,
  listUses,
  listVariables,
  markupOf,
  scopeOfBinding,
  type Source,
  stringOf,
  type SyntaxNode,
} from '#syntax';
import { isTakenFromModule } from '../callers/searches';
import type { Use } from '../callers/use';
import { findLoad } from '../code/loads';
import { findAccess } from '../code/nodes';
import { matchWord } from '../code/words';
import { type Edit, replace, type Route } from './edit';
import { type BindingChange, replaceSpecifier } from './import-statements';
import { renameKey, renameVariable } from './names';

export interface RoutedUse extends Use {
  route: Route;
  /** The file is of the library itself, so what it re-exports takes the new name. */
  isHandedOn: boolean;
}

interface Rebinding {
  edits: Edit[];
  bindings: BindingChange[];
}

/** Gives nothing if no edit is safe. `uses` are all the routed ones of the file. */
export function rebind(use: RoutedUse, uses: readonly RoutedUse[]): Rebinding | undefined {
  const { node, route, change } = use;
  if (node.parent?.kind === 'export_specifier' && isTakenFromModule(node)) return reExport(use);
  if (isTakenFromModule(node)) return reImport(use);
  const isVariable = listVariables(node.source, node.text).includes(node) && !node.kind.endsWith('_pattern');
  if (isVariable) return rebindOwnName(use, uses);
  if (route.from !== undefined) return loadElsewhere(use, uses) ?? leaveNamespace(use, uses);
  const edits = renameKey(node, route.name, change);
  return edits && { edits, bindings: [] };
}

function reExport({ node, route, change, isHandedOn }: RoutedUse): Rebinding {
  const specifier = node.parent ?? node;
  const isTaken = findWords(node.source, route.name).some(
    ({ parent }) => parent?.kind === 'export_specifier',
  );
  const takesNewName = isHandedOn && !isTaken && ![node.text, route.name].includes('default');
  const local = specifier.field('alias')?.text ?? (takesNewName ? route.name : node.text);
  return { edits: [], bindings: [{ change, node: specifier, to: { ...route, local } }] };
}

function reImport({ node, route, change, isHandedOn }: RoutedUse): Rebinding {
  const { source } = node;
  const binding = node.parent?.kind === 'import_specifier' ? node.parent : node;
  const variable = binding.named.at(-1) ?? binding;
  const keepName = {
    edits: [],
    bindings: [{ change, node: binding, to: { ...route, local: variable.text } }],
  };
  const isPlain = binding !== node && variable === node && ![node.text, 'default'].includes(route.name);
  // In JSX, a name in lower case is an element of HTML.
  const isTag = () =>
    /^[a-z]/.test(route.name) && listUses(node).some(({ parent }) => parent?.kind.endsWith('_element'));
  if (!isPlain || isTag() || usesInMarkup(source, node.text)) return keepName;

  const from = route.from ?? importsOf(source).find((found) => found.node.contains(node))?.from;
  const isImported = importsOf(source).some(
    (found) =>
      found.from === from &&
      found.bindings.some(({ local, imported }) => local === route.name && imported === local),
  );
  const namesakes = listVariables(source, route.name);
  if (isImported ? namesakes.filter(scopeOfBinding).length > 1 : namesakes.length > 0) return keepName;
  return {
    edits: listUses(node).map((use) => renameVariable(use, route.name, change, { isHandedOn })),
    bindings: [{ change, node: binding, to: isImported ? undefined : { ...route, local: route.name } }],
  };
}

/** A use in the file that declared the symbol. The first one brings the import, if it has moved. */
function rebindOwnName(
  { node, route, change, isHandedOn }: RoutedUse,
  uses: readonly RoutedUse[],
): Rebinding | undefined {
  const name = route.name === 'default' ? node.text : route.name;
  const binding = findBinding(name, node);
  if (binding && scopeOfBinding(binding)?.parent) return undefined;
  const edits = name === node.text ? [] : [renameVariable(node, name, change, { isHandedOn })];
  const isFirst = uses.find((use) => use.change === change)?.node === node;
  const wanted =
    route.from === undefined ? undefined : { from: route.from, imported: route.name, local: name };
  const added = isFirst && wanted && addImport(node.source, wanted);
  return { edits: added ? [...edits, { ...added, change }] : edits, bindings: [] };
}

/** A call that loads a module follows its names, if all of those have gone to one place. */
function loadElsewhere(
  { node, route, change }: RoutedUse,
  uses: readonly RoutedUse[],
): Rebinding | undefined {
  const load = findLoad(node);
  const isFollowing = (entry: SyntaxNode) =>
    uses.some((use) => use.node.start === entry.start && use.route.from === route.from);
  const renamed = route.name === node.text ? [] : renameKey(node, route.name, change);
  if (!load?.entries.every(isFollowing) || !renamed) return undefined;
  const isFirst = load.entries[0]?.start === node.start;
  // A default value may load the old module for another name.
  const specifiers = load.whole
    .findAll('string', 'template_string')
    .filter((found) => stringOf(found) === stringOf(load.specifier))
    .filter((found) => !load.entries.some((entry) => entry.contains(found)));
  const moved = isFirst ? specifiers.map((found) => replaceSpecifier(found, String(route.from), change)) : [];
  return { edits: [...renamed, ...moved], bindings: [] };
}

/** `text.clip` becomes `clip`, imported from where it is now. */
function leaveNamespace(
  { node, route, change }: RoutedUse,
  uses: readonly RoutedUse[],
): Rebinding | undefined {
  const access = findAccess(node);
  const namespace = findNamespace(node);
  const local = route.name === 'default' ? node.text : route.name;
  if (!namespace?.parent || listVariables(node.source, local).length > 0) return undefined;
  const leaving = uses.filter((use) => use.route.from !== undefined && findNamespace(use.node) === namespace);
  const isFirst = leaving.find((use) => use.change === change)?.node === node;
  const isStillUsed =
    listUses(namespace).length > leaving.length || usesInMarkup(node.source, namespace.text);
  return {
    edits: [replace(access, change, local)],
    bindings: isFirst
      ? [{ change, node: namespace.parent, to: { ...route, local }, stays: isStillUsed }]
      : [],
  };
}

/** The `text` of `import * as text`, for the `clip` of `text.clip`. */
function findNamespace(name: SyntaxNode): SyntaxNode | undefined {
  const access = findAccess(name);
  const holder = access === name ? undefined : access.named[0];
  const binding = holder && findBinding(holder.text, holder);
  return binding?.parent?.kind === 'namespace_import' ? binding : undefined;
}

function usesInMarkup(source: Source, name: string): boolean {
  return matchWord(name).test(markupOf(source));
}
