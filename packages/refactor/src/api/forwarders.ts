// A declaration that does nothing but hand on to another.
import { argumentsOf, calleeOf, type SyntaxNode } from '#syntax';
import type { CallChange, Slot } from '../model/change';
import { hasKeyword, readKey } from '../code/nodes';
import { type Declaration, readComment } from './declarations';
import { readSignature, type Signature } from './parameters';

interface Forwarding {
  /** The name that it hands on to. That of a member is a member of the same owner. */
  target: string;
  call?: CallChange;
  isAsync?: boolean;
}

export function readForwarding(declaration: Declaration): Forwarding | undefined {
  const [node, ...further] = declaration.nodes;
  const isAccessor = (member: SyntaxNode) => hasKeyword(member, 'get') || hasKeyword(member, 'set');
  if (!node || (further.length > 0 && !declaration.nodes.every(isAccessor))) return undefined;
  const getter = declaration.nodes.find((member) => hasKeyword(member, 'get'));
  const signature = getter ? undefined : readSignature(declaration);
  if (signature) return readWrapper(signature, declaration);

  const aliased = getter ? findResult(getter.field('body')?.named) : findAliased(node);
  const target = aliased && readTarget(aliased, declaration);
  return target === undefined ? undefined : { target };
}

export function isDeprecated({ nodes }: Pick<Declaration, 'nodes'>): boolean {
  return nodes.some((node) => /@deprecated\b/.test(readComment(node)));
}

/** `const old = fresh`, `declare const old: typeof fresh`, `type Old<T> = Fresh<T>` or `interface Old extends Fresh {}`. */
function findAliased(node: SyntaxNode): SyntaxNode | undefined {
  const query = node.field('type')?.named[0];
  const [base, otherBase] = node.named.find(({ kind }) => kind === 'extends_type_clause')?.named ?? [];
  const isEmpty = node.field('body')?.named.length === 0 && !otherBase;
  const declared = query?.kind === 'type_query' ? query.named[0] : undefined;
  const aliased = node.field('value') ?? (isEmpty ? base : declared);
  const parameters = node.field('type_parameters')?.named.map((parameter) => parameter.field('name')?.text);
  const given = aliased?.field('type_arguments')?.named.map(({ text }) => text);
  if (String(parameters) !== String(given)) return undefined;
  return aliased?.kind === 'generic_type' ? aliased.field('name') : aliased;
}

function readTarget(node: SyntaxNode, { owner, nodes }: Declaration): string | undefined {
  const isOfEnum = nodes[0]?.kind === 'enum_assignment';
  if (/^(type_)?identifier$/.test(node.kind)) return owner && !isOfEnum ? undefined : node.text;
  const holder = node.kind === 'member_expression' ? node.field('object')?.text : undefined;
  return owner && (holder === 'this' || holder === owner.name) ? node.field('property')?.text : undefined;
}

function findResult([statement, further]: SyntaxNode[] = []): SyntaxNode | undefined {
  const isStatement = statement && /^(return|expression)_statement$/.test(statement.kind);
  const value = isStatement ? statement.named[0] : statement;
  if (further) return undefined;
  return value?.kind === 'await_expression' ? value.named[0] : value;
}

function readWrapper(
  { node, parameters, body }: Signature,
  declaration: Declaration,
): Forwarding | undefined {
  const call = findResult(body);
  const callee = call?.kind === 'call_expression' ? calleeOf(call) : undefined;
  const target = callee && readTarget(callee, declaration);
  if (!call || target === undefined || parameters.some(({ fallback }) => fallback)) return undefined;

  const handed = argumentsOf(call).flatMap(listHanded);
  const names = parameters.map(({ name, isRest }) => (isRest ? `...${name}` : name));
  const slotted = names.flatMap((name) => handed.find((candidate) => candidate.name === name) ?? []);
  if (slotted.length !== names.length || handed.length !== names.length) return undefined;
  const isAsync = hasKeyword(node, 'async');
  const isAsIs = slotted.every(({ slot }, index) => slot.index === index && Object.keys(slot).length === 1);
  if (isAsIs) return { target, isAsync };
  if (parameters.some(({ isRest }) => isRest)) return undefined;
  const needed = slotted.filter(
    ({ slot }, index) => !parameters[index]?.isOptional || slot.key !== undefined,
  );
  const required = Math.max(0, ...needed.map(({ slot }) => slot.index + 1));
  return { target, isAsync, call: { parameters: slotted, required } };
}

function listHanded(argument: SyntaxNode, index: number): { name: string; slot: Slot }[] {
  if (argument.kind !== 'object') return [{ name: argument.text, slot: { index } }];
  return argument.named.map((entry) => ({
    name: (entry.named.at(-1) ?? entry).text,
    slot:
      entry.kind === 'spread_element'
        ? { index, isSpread: true }
        : { index, key: readKey(entry.named[0] ?? entry) },
  }));
}
