// A new order of parameters in one overload of a function, or in a function's type, such as that of a callback.
import { groupBy } from '#disk';
import { keyOf, type SyntaxNode } from '#syntax';
import { type Declaration, findName, hasSameText, toDeclared } from '../api/declarations';
import { listMembers } from '../api/members';
import { listParameters, readSignature } from '../api/parameters';
import type { CallChange, Refactoring } from '../model/change';
import type { Pair } from './candidates';

const OVERLOAD = /^(function|(abstract_)?method)_signature$/;
const FUNCTION_TYPES = ['function_type', 'call_signature', 'construct_signature', 'constructor_type'];

export function listReorders(pair: Pair): Refactoring[] {
  if (hasSameText(pair.before, pair.after)) return [];
  const [olds, news] = [listSignatures(pair.before), listSignatures(pair.after)];
  const newsByNames = groupByNames(dropUnchanged(news, olds));
  return [...groupByNames(dropUnchanged(olds, news))].flatMap(([names, alike]) =>
    alike.flatMap((node, index) => {
      const successors = newsByNames.get(names) ?? [];
      const successor = successors[index] ?? successors.at(-1);
      // An overload in another order may have been added beside it.
      const isKept =
        successors.length > alike.length && successors.some((fresh) => !findNewOrder(node, fresh));
      const call = successor && !isKept && findNewOrder(node, successor);
      return call ? toReorder(node, call, pair) : [];
    }),
  );
}

/** Not a function's only signature, nor one of a member or in a body. */
function listSignatures(declaration: Declaration): SyntaxNode[] {
  const { nodes } = declaration;
  const signature = readSignature(declaration)?.node;
  // The name of a prop or an option does not lead to every function that is given for it.
  const only = declaration.owner && signature?.kind === 'function_type' ? undefined : signature;
  const members = new Set(listMembers(declaration).flatMap((member) => member.nodes));
  const isSeenByCallers = (node: SyntaxNode) => {
    const around = node.ancestors.filter((ancestor) => nodes.some((top) => top.contains(ancestor)));
    return !around.some((ancestor) => members.has(ancestor) || ancestor.kind === 'statement_block');
  };
  const overloads = nodes.filter(({ kind }) => OVERLOAD.test(kind));
  const types = nodes.flatMap((node) => node.findAll(...FUNCTION_TYPES)).filter(isSeenByCallers);
  return [...overloads, ...types].filter((node) => node !== only);
}

function dropUnchanged(signatures: SyntaxNode[], others: SyntaxNode[]): SyntaxNode[] {
  const print = (node: SyntaxNode) => keyOf(node.field('parameters')?.text ?? '');
  const known = new Set(others.map(print));
  return signatures.filter((node) => !known.has(print(node)));
}

function groupByNames(signatures: SyntaxNode[]) {
  const listNames = (node: SyntaxNode) => listParameters(node).map(({ name }) => name);
  return groupBy(signatures, (node) => String(listNames(node).sort()));
}

function findNewOrder(before: SyntaxNode, after: SyntaxNode): CallChange | undefined {
  const hasRest = listParameters(before).some(({ isRest }) => isRest);
  const [olds, news] = [listFixed(before), listFixed(after)];
  const parameters = olds.map(({ name }) => ({
    name: name ?? 'options',
    slot: { index: news.findIndex((parameter) => parameter.name === name) },
  }));
  const positions = parameters.map(({ slot }) => slot.index);
  const isPermutation = !positions.includes(-1) && new Set(positions).size === news.length;
  if (!isPermutation || positions.every((position, index) => position === index)) return undefined;
  // Where the types differ and stay in their places, only the names have moved.
  const hasSameType = (left: number, right: number) => olds[left]?.type?.text === news[right]?.type?.text;
  const keepsTypes = positions.every((_, index) => hasSameType(index, index));
  if (keepsTypes && positions.some((position, index) => !hasSameType(index, position))) return undefined;
  const required = news.findLastIndex(({ isOptional }) => !isOptional) + 1;
  return { parameters, required, hasRest: hasRest || undefined };
}

function listFixed(signature: SyntaxNode) {
  return listParameters(signature).filter(({ isRest }) => !isRest);
}

function toReorder(node: SyntaxNode, call: CallChange, { before, after }: Pair): Refactoring {
  const name = before.name === 'constructor' && before.owner ? before.owner.name : before.name;
  const isOfParameter = node.ancestors.some(
    (ancestor) => ancestor.kind === 'formal_parameters' && before.nodes.some((top) => top.contains(ancestor)),
  );
  // The compiler points at a signature's name, if it has one.
  const starts = [node, findName(node) ?? node].map(({ start }) => start);
  return {
    type: 'signature',
    title: `${isOfParameter ? 'the callback of ' : ''}\`${name}\` takes its arguments in another order`,
    before: { ...toDeclared(before, name), starts },
    after: toDeclared(after, name),
    call,
    doubt: 'only-names',
  };
}
