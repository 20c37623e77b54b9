// The members of a declaration: of its classes, interfaces and enums, of the types in its signature, and of the objects it gives.
import { isCall, isFunction, type SyntaxNode } from '#syntax';
import { isPropertyParameter, readKey } from '../code/nodes';
import { type Declaration, type Entry, findName, mergeEntries, readStatement } from './declarations';

const LIST = /^(class_body|interface_body|object_type|enum_body|object)$/;
const METHOD = /^(abstract_)?method_(definition|signature)$/;
const MEMBER =
  /^((public_)?field_definition|property_signature|enum_assignment|pair|(shorthand_)?property_identifier)$/;

const membersByOwner = new WeakMap<Declaration, Declaration[]>();

export function listMembers(owner: Declaration): Declaration[] {
  const members =
    membersByOwner.get(owner) ?? mergeEntries(owner.nodes.flatMap(findEntries), owner.source, owner);
  membersByOwner.set(owner, members);
  return members;
}

export function isClass({ nodes }: Declaration): boolean {
  return nodes.some(({ kind }) => /^(abstract_)?class(_declaration)?$/.test(kind));
}

function findEntries(node: SyntaxNode): Entry[] {
  if (node.kind === 'internal_module') return node.field('body')?.named.flatMap(readStatement) ?? [];
  if (node.kind === 'decorator') return [];
  if (LIST.test(node.kind)) return node.named.flatMap(readMember);
  if (node.kind === 'statement_block') return listReturned(node).flatMap(findEntries);
  // The keys of a value that has a type are uses of that type's members.
  const hasType = node.kind === 'satisfies_expression' || node.field('type') || node.field('return_type');
  const isValue = (child: SyntaxNode) => !/type|parameters/.test(child.kind);
  return node.named.filter((child) => !hasType || !isValue(child)).flatMap(findEntries);
}

function readMember(node: SyntaxNode): Entry[] {
  const nameNode = METHOD.test(node.kind) || MEMBER.test(node.kind) ? findName(node) : undefined;
  const name = readKey(nameNode);
  if (!nameNode || name === undefined) return [];
  const parameters = name === 'constructor' ? (node.field('parameters')?.named ?? []) : [];
  return [
    { name, kind: classifyMember(node), node, start: nameNode.start },
    ...parameters.flatMap(readProperty),
  ];
}

function readProperty(node: SyntaxNode): Entry[] {
  const name = node.field('pattern');
  return name && isPropertyParameter(node)
    ? [{ name: name.text, kind: 'field', node, start: name.start }]
    : [];
}

function classifyMember(node: SyntaxNode): Entry['kind'] {
  if (node.parent?.kind === 'enum_body') return 'constant';
  const value = node.field('value');
  if (node.kind === 'method_definition' || (value && isFunction(value))) return 'method';
  // An object that is handed to a function may be a schema, whose keys are fields.
  const isPlainObject = node.parent?.kind === 'object' && !node.ancestors.some(isHandedOn);
  return isPlainObject ? 'constant' : 'field';
}

function isHandedOn(node: SyntaxNode): boolean {
  return isCall(node) && !node.text.startsWith('Object.freeze');
}

function listReturned(body: SyntaxNode): SyntaxNode[] {
  const returns = body.findAll('return_statement');
  return returns.filter(({ ancestors }) => ancestors.find(isFunction) === body.parent);
}
