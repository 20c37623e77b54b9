// From the names of a function whose parameters have changed, to its calls and its other uses.
import { isTestFile } from '#guard';
import { findBinding, isFunction, KINDS, listUses, type SyntaxNode } from '#syntax';
import { type CallChange, isGathered, type Refactoring } from '../model/change';
import type { Workspace } from '../model/workspace';
import { findAccess, findCall, isMock, readCalledName } from '../code/nodes';
import type { Undoing } from '../code/same-code';
import type { Feeds } from './feeds';
import type { CallerFile, FoundName } from './find-names';
import { followNodes } from './follow-nodes';
import { hasNewName, isNamedInNewOrder, judgeCalls } from './stale-calls';
import type { Use } from './use';

/** A test's tools take a function for its identity. */
const OF_TESTS = /^(expect|mocked|spyOn|fn)$|^to[A-Z]/;
const TAKES_STAND_IN = /^mockImplementation(Once)?$/;

interface CallSearch {
  change: Refactoring;
  call: CallChange;
  file: CallerFile;
  names: FoundName[];
  feeds: Feeds;
  workspace: Workspace;
}

export function findCalls(
  { change, call, file, names, feeds, workspace }: CallSearch,
  renames: Undoing['renames'],
): Use[] {
  const { source, base } = file;
  const { hasLaterBase, updatedCalls } = workspace;
  const printCall = ({ text }: SyntaxNode) => `${source.path} ${text}`;
  const declared = base?.path === change.before.path && change.type === 'export' ? change.before.starts : [];
  const ownUses = declared.flatMap((start) => (base ? listUses(base.leafAt(start)) : []));
  const classify = (found: SyntaxNode[]) =>
    [...new Set(found)].flatMap((name) => classifyName(name, change, call));
  const olds = classify([
    ...names.flatMap(({ atBase }) => (atBase ? listReferences(atBase) : [])),
    ...ownUses,
  ]);
  const vet = (use: Use): Use => {
    if (use.kind !== 'call') return use;
    if (isNamedInNewOrder(use.node, call) || isInStandIn(use.node)) return { ...use, kind: 'untyped' };
    // A call that one commit reorders before the next changes the library may have been corrected, or updated early.
    const mayBeEarly = workspace.readEarlier && updatedCalls?.has(printCall(use.node));
    const mayBeRight = mayBeEarly || hasMovedPastChange(use, workspace);
    return { ...use, isUnsure: mayBeRight || (base && feeds.haveChanged(use.node, base)) };
  };
  if (base === source) return olds.map(vet);

  const listCalls = (uses: Use[]) => uses.filter(({ kind }) => kind === 'call').map(({ node }) => node);
  const news = classify(names.flatMap(({ node }) => (node ? listReferences(node) : [])));
  const verdicts = judgeCalls(
    { change, call, source, atBase: listCalls(olds), current: listCalls(news) },
    renames,
  );
  // An object in the wrong place is an error, and a test or the function's own file has been looked at.
  const mayBeSilent =
    !call.parameters.some(({ slot }) => isGathered(slot)) &&
    !isTestFile(source) &&
    source.path !== change.after.path;
  const calls = [...verdicts].flatMap(([node, verdict]): Use[] => {
    if (verdict === 'updated') updatedCalls?.add(printCall(node));
    if (verdict === 'stale') return [vet({ change, node, kind: 'call' })];
    const isUnknown = verdict === 'edited' || (verdict === 'added' && !hasLaterBase);
    return isUnknown && mayBeSilent && !hasNewName(node, call) ? [{ change, node, kind: 'untyped' }] : [];
  });

  const follow = followNodes(base, source);
  const others = olds.flatMap((use) => {
    const [first = use.node] = use.node.children;
    const followed = use.kind === 'call' ? undefined : follow(first);
    const node = first === use.node ? followed : followed?.parent;
    return node?.text === use.node.text ? { ...use, node } : [];
  });
  // A function that is handed on in a line that the branch has changed may be given either order there.
  const isLost = olds.filter(isValue).length > others.filter(isValue).length;
  const lost = news.filter((use) => isLost && isValue(use) && !others.some(({ node }) => node === use.node));
  return [...calls, ...others, ...lost.map((use): Use => ({ ...use, kind: 'untyped' }))];
}

/** A call that came from another file may be older than the parameters that its base has. */
function hasMovedPastChange({ node, change: { before } }: Use, workspace: Workspace): boolean {
  const isIn = (path?: string) => workspace.readEarlier?.(path).some((text) => text.includes(node.text));
  if (isIn(node.source.path) || !isIn()) return false;
  const [head = ''] = workspace.changed.get(before.path)?.before?.slice(before.starts[0]).split(')', 1) ?? [];
  return !workspace.readAtStart?.(before.path)?.includes(head);
}

/** A mock that hands its arguments to the real function gets them in the new order already. */
function isInStandIn({ ancestors }: SyntaxNode): boolean {
  const getTaker = ({ parent }: SyntaxNode) => (parent?.kind === 'arguments' ? parent.parent : undefined);
  const takers = ancestors.filter(isFunction).flatMap((found) => getTaker(found) ?? []);
  return takers.some((taker) => isMock(taker) || TAKES_STAND_IN.test(readCalledName(taker) ?? ''));
}

function isValue({ kind }: Use): boolean {
  return kind === 'value';
}

/** The name under which a file hands the function on to others, if it does. */
export function listExportedNames(name: SyntaxNode): string[] {
  return [name, ...listReferences(name)].flatMap(({ parent }) => {
    if (parent?.kind === 'export_statement') return 'default';
    return parent?.kind === 'export_specifier' ? (parent.named.at(-1)?.text ?? []) : [];
  });
}

/** An import and a pattern give the function a variable, whose uses are meant. */
export function listReferences(name: SyntaxNode): SyntaxNode[] {
  const { parent } = name;
  const isBound = /^(import_specifier|pair_pattern)$/.test(parent?.kind ?? '');
  if (!isBound && parent?.kind !== 'import_clause' && !name.kind.endsWith('_pattern')) return [name];
  const variable = isBound ? parent?.named.at(-1) : name;
  const binding = variable && findBinding(variable.text, variable);
  return binding ? listUses(binding) : [];
}

function classifyName(name: SyntaxNode, change: Refactoring, { isConstructor }: CallChange): Use[] {
  const call = findCall(name);
  if (call) return [{ change, node: call, kind: 'call' }];
  const { parent } = findAccess(name);
  if (!parent || /^export_|type|^implements_clause$/.test(parent.kind)) return [];
  if (isConstructor)
    return /^(extends_clause|class_heritage)$/.test(parent.kind) ? listSuperCalls(name, change) : [];

  const implementation = parent.field('value') ?? parent;
  const isDeclared =
    [parent.field('name'), parent.field('key')].includes(name) && parent.kind !== 'variable_declarator';
  const parameters =
    isDeclared && isFunction(implementation) ? implementation.field('parameters') : undefined;
  if (parameters) return [{ change, node: parameters, kind: 'implementation' }];
  const taker = parent.kind === 'arguments' && parent.parent ? readCalledName(parent.parent) : undefined;
  const isPlain =
    change.type === 'export' && parent.kind !== 'member_expression' && !OF_TESTS.test(taker ?? '');
  return [{ change, node: name, kind: isPlain ? 'value' : 'untyped' }];
}

/** A class with no constructor of its own has the changed one, and its callers are not looked for. */
function listSuperCalls(name: SyntaxNode, change: Refactoring): Use[] {
  const findClass = (node: SyntaxNode) =>
    node.ancestors.find(({ kind }) => /class(_declaration)?$/.test(kind));
  const calls = findClass(name)?.findAll(...KINDS.call) ?? [];
  const supers = calls.filter(
    (call) => readCalledName(call) === 'super' && findClass(call) === findClass(name),
  );
  return supers.length > 0
    ? supers.map((node) => ({ change, node, kind: 'call' }))
    : [{ change, node: name, kind: 'untyped' }];
}
