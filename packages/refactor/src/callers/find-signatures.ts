// The calls that took a signature at the base, and the functions that were written to suit it. No name shows either.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { groupBy } from '#disk';
import { calleeOf, findWords, isCall, KINDS, type Source, type SyntaxNode } from '#syntax';
import type { Meaning } from '#types';
import { listParameters, type Parameter } from '../api/parameters';
import { findAccess, readCalledName } from '../code/nodes';
import type { Refactoring } from '../model/change';
import type { Workspace } from '../model/workspace';
import type { CallerFile, FoundName, NameFinder } from './find-names';
import { followNodes } from './follow-nodes';
import { isDeclaredAt } from './meanings';
import type { Use } from './use';
import type { View } from './view';

const LITERALS = ['arrow_function', 'function_expression', 'method_definition'];
const TAKERS = [
  'arguments',
  'pair',
  'object',
  'array',
  'jsx_expression',
  'variable_declarator',
  'assignment_expression',
  'return_statement',
];
const VALUE = /^(identifier|member_expression|shorthand_property_identifier)$/;

type OldFile = Required<CallerFile>;

export interface SignatureUses {
  /** What each call calls. Whether the branch has updated the call is still to be judged. */
  callees: FoundName[];
  others: Use[];
}

export async function findSignatureUses(
  change: Refactoring,
  finder: NameFinder,
  view: View,
  workspace: Workspace,
): Promise<SignatureUses> {
  const files = await listFiles(change, finder, workspace);
  const asked = files.map((file) => ({ file, nodes: listCandidates(file.base) }));
  const questions = asked.map(({ file, nodes }) => ({
    path: file.base.path,
    names: nodes.map((node) => ({ offset: locateQuestion(node), isSignature: true })),
  }));
  const answers = await view.resolve(questions, view.layBack());

  const found: SignatureUses = { callees: [], others: [] };
  for (const { file, nodes } of asked) {
    const follow = followCandidates(nodes, file);
    for (const [index, atBase] of nodes.entries()) {
      const meaning = answers.get(file.base.path)?.[index];
      const kind = classify(atBase, meaning, change);
      const node = kind && follow(atBase, index);
      if (kind === 'call') found.callees.push({ change, file, atBase: calleeOf(atBase), isUntyped: false });
      else if (kind === 'callback' && node)
        found.others.push(...vetCallback({ change, node, kind }, meaning, finder));
      else if (kind && node) found.others.push({ change, node, kind });
    }
  }
  return found;
}

/** Where two changes with one new order meet at a place, it needs one edit, or none. */
export function dropDoubles(uses: Use[]): Use[] {
  const printOrder = ({ change }: Use) => JSON.stringify(change.call?.parameters.map(({ slot }) => slot));
  const ofOrders = uses.filter(({ change, kind }) => change.call && kind !== 'import' && kind !== 'member');
  const doubles = [...groupBy(ofOrders, ({ node }) => findAccess(node)).values()]
    .filter((ofNode) => ofNode.length > 1 && new Set(ofNode.map(printOrder)).size === 1)
    .flatMap((ofNode) => {
      // A function that has changed in step with the type that it is given for still suits that type.
      if (ofNode.some(({ kind }) => kind === 'callback')) return ofNode;
      const isFoundByName = ofNode.some(
        ({ change, kind }) => change.type !== 'signature' && kind !== 'untyped',
      );
      return isFoundByName ? ofNode.filter(({ change }) => change.type === 'signature') : [];
    });
  const dropped = new Set(doubles);
  // A function whose parameters the branch has changed in any other way may suit the type already.
  return uses
    .filter((use) => !dropped.has(use))
    .map((use) => (use.kind === 'callback' && use.isUnsure ? { ...use, kind: 'untyped' } : use));
}

/** Those that have the declaration's name, or the name of anything that has it in its type or exports it anew. */
async function listFiles(
  { before }: Refactoring,
  finder: NameFinder,
  workspace: Workspace,
): Promise<OldFile[]> {
  const files = new Map<string, OldFile>();
  const known = new Set<string>();
  let names = new Set([before.name, before.owner ?? before.name]);
  while (names.size > 0) {
    const further: string[] = [];
    for (const path of workspace.search([...names]).filter((found) => workspace.mayUse(found, before.path))) {
      const { source, base } = finder.readFile(path) ?? {};
      if (!source || !base) continue;
      const present = new Set(base.text.match(/[\w$]+/g)?.filter((word) => names.has(word)));
      const words = [...present].flatMap((name) => findWords(base, name));
      if (words.length > 0) files.set(path, { source, base });
      further.push(...words.flatMap(listFurtherNames));
      await nextTurn();
    }
    for (const name of names) known.add(name);
    names = new Set(further.filter((name) => !known.has(name)));
  }
  return [...files.values()].filter(({ source }) => workspace.mayWrite(source.path));
}

function listFurtherNames(word: SyntaxNode): string[] {
  if (word.parent?.kind.endsWith('_specifier')) return word.parent.named.map(({ text }) => text);
  if (word.kind !== 'type_identifier' || word.ancestors.some(({ kind }) => kind === 'statement_block'))
    return [];
  const names = word.ancestors.flatMap((holder) =>
    holder.kind === 'generic_type' ? [] : (holder.field('name')?.text ?? []),
  );
  return names.filter((name) => /^[\w$]+$/.test(name) && name !== 'constructor').slice(0, 1);
}

/** Calls, the parameters of functions, and values that are handed on. */
function listCandidates({ root }: Source): SyntaxNode[] {
  const calls = root.findAll(...KINDS.call).filter((call) => call.field('arguments')?.kind === 'arguments');
  const lists = root.findAll(...LITERALS).flatMap((literal) => findParameterList(literal) ?? []);
  const values = root.findAll(...TAKERS).flatMap((taker) => {
    const given = taker.field('value') ?? taker.field('right');
    return given ?? (taker.kind === 'variable_declarator' ? [] : taker.named);
  });
  return [...calls, ...lists, ...values.filter(({ kind }) => VALUE.test(kind))];
}

function isParameterList(node: SyntaxNode): boolean {
  return node.kind === 'formal_parameters' || node.parent?.field('parameter') === node;
}

/** An offset at which the node itself is the innermost, or the function of some parameters. */
function locateQuestion(node: SyntaxNode): number {
  if (node.kind === 'formal_parameters') return node.start;
  // The space or the arrow after a bare parameter is no part of it.
  return isParameterList(node) ? node.end : node.end - 1;
}

function classify(
  node: SyntaxNode,
  meaning: Meaning | undefined,
  change: Refactoring,
): Use['kind'] | undefined {
  const { before } = change;
  const { steps = [], roots = [] } = meaning ?? {};
  const isExpected = roots.some((place) => isDeclaredAt(before, place));
  const isOwn = steps.some((place) => isDeclaredAt(before, place));
  if (isCall(node)) {
    if (roots.length === 0 && readCalledName(node) === before.name) return 'untyped';
    return isExpected ? 'call' : undefined;
  }
  if (isExpected === isOwn) return undefined;
  if (isOwn || roots.length > 1) return 'untyped';
  if (!isParameterList(node)) return 'callback';
  return node.parent && isInNewOrder(listParameters(node.parent), change) ? undefined : 'implementation';
}

/** A function that is handed on is judged by its own parameters, if it has one signature and the workspace declares it. */
function vetCallback(use: Use, meaning: Meaning | undefined, finder: NameFinder): Use[] {
  const [place, overload] = meaning?.steps ?? [];
  if (place?.start === undefined || overload || /(^\.\.|node_modules)\//.test(place.path)) return [use];
  const { base, source } = finder.readFile(place.path) ?? {};
  const signature = base?.leafAt(place.start).ancestors.find(findParameterList);
  const list = signature && findParameterList(signature);
  if (!signature || !list) return [use];

  const head = signature.text.slice(0, list.end - signature.start);
  const countHeads = (side?: Source) => side?.text.split(head).length ?? 0;
  if (countHeads(source) < countHeads(base)) return [{ ...use, isUnsure: true }];
  const parameters = listParameters(signature);
  if (parameters.some(({ isRest }) => isRest)) return [use];
  return isInNewOrder(parameters, use.change) ? [] : [{ ...use, arity: parameters.length }];
}

function findParameterList(node: SyntaxNode): SyntaxNode | undefined {
  return node.field('parameters') ?? node.field('parameter');
}

/** The library's type may have been corrected to what its callers had all along. */
function isInNewOrder(parameters: Parameter[], { call }: Refactoring): boolean {
  return parameters.every(({ name }, index) =>
    call?.parameters.some((old) => old.name === name && old.slot.index === index),
  );
}

/** Gives the same node in the file as it is now, or nothing if the branch has changed it. */
function followCandidates(olds: SyntaxNode[], { base, source }: OldFile) {
  const news = base === source ? olds : listCandidates(source);
  const follow = followNodes(base, source);
  return (node: SyntaxNode, index: number): SyntaxNode | undefined => {
    const start = olds.length === news.length ? news[index]?.start : follow(base.leafAt(node.start))?.start;
    return news.find((fresh) => fresh.start === start && fresh.text === node.text);
  };
}
