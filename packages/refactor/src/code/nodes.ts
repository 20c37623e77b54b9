// What the parts of this package ask of a syntax tree.
import { calleeOf, isCall, isStatement, stringOf, type SyntaxNode } from '#syntax';

const MOCK = /^((do|un|doUn)?[mM]ock|(require|import)(Actual|Mock)|spyOn)$/;
const MEMBER = /_signature$|^(enum_assignment|field_definition)$/;

/** A key may stand in quotes. */
export function readKey(key: SyntaxNode | undefined): string | undefined {
  return key && (key.kind === 'computed_property_name' ? undefined : (stringOf(key) ?? key.text));
}

/** The last name of what a call calls. */
export function readCalledName(call: SyntaxNode): string | undefined {
  const callee = calleeOf(call);
  return (callee?.kind === 'member_expression' ? callee.field('property') : callee)?.text;
}

/** The name with what it is read from, as `cart.total` for `total`. */
export function findAccess(name: SyntaxNode): SyntaxNode {
  const { parent } = name;
  const isLast = parent?.named.at(-1) === name;
  return isLast && /^(member_expression|nested_(type_)?identifier)$/.test(parent.kind) ? parent : name;
}

/** The call that calls this name. */
export function findCall(name: SyntaxNode): SyntaxNode | undefined {
  let callee = findAccess(name);
  while (callee.parent && /^(non_null|parenthesized)_expression$/.test(callee.parent.kind))
    callee = callee.parent;
  const call = callee.parent;
  return call && isCall(call) && calleeOf(call) === callee ? call : undefined;
}

/** The nearest statement or member around a node. */
export function findStatement(node: SyntaxNode): SyntaxNode {
  return node.ancestors.find((ancestor) => isStatement(ancestor) || MEMBER.test(ancestor.kind)) ?? node;
}

export function hasKeyword(node: SyntaxNode, keyword: string): boolean {
  return node.children.some(({ kind }) => kind === keyword);
}

/** `jest.mock()`, `vi.spyOn()` and their like. */
export function isMock(node: SyntaxNode | undefined): boolean {
  return node !== undefined && isCall(node) && MOCK.test(readCalledName(node) ?? '');
}

/** `constructor(readonly size: number)` declares a field. */
export function isPropertyParameter({ children }: SyntaxNode): boolean {
  return children.some(({ kind }) => /^(accessibility_modifier|readonly)$/.test(kind));
}

/** A name that is the text of a string stands for that string. */
export function withQuotes(name: SyntaxNode): SyntaxNode {
  return name.kind === 'string_fragment' ? (name.parent ?? name) : name;
}

/** The declarator whose pattern has this name, as `{ sum } = lib` for `sum`. */
export function findPatternDeclarator(name: SyntaxNode): SyntaxNode | undefined {
  const declarator = name.ancestors.find(({ kind }) => !kind.endsWith('_pattern'));
  const pattern = declarator?.kind === 'variable_declarator' ? declarator.field('name') : undefined;
  return pattern?.kind === 'object_pattern' && pattern.contains(name) ? declarator : undefined;
}
