// What the grammars of JavaScript, TypeScript and Python each call the same thing.
import type { SyntaxNode } from './node';

const list = (words: string) => words.split(/\s+/);

export const KINDS = {
  call: list('call_expression new_expression call'),
  member: list('member_expression attribute'),
  function: list(`function_declaration function_expression arrow_function method_definition
    generator_function generator_function_declaration function_definition lambda`),
  name: list(`identifier property_identifier type_identifier shorthand_property_identifier
    shorthand_property_identifier_pattern private_property_identifier`),
  string: list('string template_string'),
  literal: list('string template_string number integer float regex true false null undefined none'),
  block: list('program module statement_block block'),
  assignment: list('assignment_expression augmented_assignment_expression assignment augmented_assignment'),
};

const WRAPPERS = list(`parenthesized_expression await_expression await as_expression satisfies_expression
  non_null_expression`);

export const isCall = ({ kind }: SyntaxNode) => KINDS.call.includes(kind);
export const isMember = ({ kind }: SyntaxNode) => KINDS.member.includes(kind);
export const isFunction = (node: SyntaxNode) => KINDS.function.includes(node.kind) && node.isNamed;
export const isName = ({ kind }: SyntaxNode) => KINDS.name.includes(kind);
export const isString = (node: SyntaxNode) => KINDS.string.includes(node.kind) && node.isNamed;
export const isLiteral = (node: SyntaxNode) => KINDS.literal.includes(node.kind) && node.isNamed;
export const isStatement = ({ kind }: SyntaxNode) => /_(statement|declaration|definition)$/.test(kind);

/** The value within brackets, `await` and casts. */
export function unwrap(node: SyntaxNode): SyntaxNode {
  const inner = WRAPPERS.includes(node.kind) ? node.named[0] : undefined;
  return inner ? unwrap(inner) : node;
}

export function calleeOf(call: SyntaxNode): SyntaxNode | undefined {
  return call.named[0];
}

/** A tagged template is its call's one argument. */
export function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  const last = call.named.length > 1 ? call.named.at(-1) : undefined;
  if (!last || last.kind === 'type_arguments') return [];
  return /^argument/.test(last.kind) ? last.named : [last];
}

/** The names along a chain: `expect(a).not.toBe` gives expect, not and toBe. */
export function namesOf(given: SyntaxNode | undefined): string[] {
  const node = given && unwrap(given);
  if (!node) return [];
  if (isCall(node)) return namesOf(calleeOf(node));
  if (isMember(node)) return [...namesOf(node.named[0]), node.named.at(-1)?.text ?? ''];
  return node.children.length === 0 && !isLiteral(node) ? [node.text] : [''];
}

/** What stands between a string's quotes, as it is written. */
export function stringOf(node: SyntaxNode | undefined): string | undefined {
  if (!node || !isString(node)) return undefined;
  const [open, close] = [node.children[0], node.children.at(-1)];
  return open && close && node.source.text.slice(open.end, close.start);
}

const SEQUENCES = [
  ...KINDS.block,
  'class_body',
  'switch_body',
  'switch_case',
  'switch_default',
  'interface_body',
];

/** Whether it holds any number of statements or members. */
export function isSequence({ kind }: SyntaxNode): boolean {
  return SEQUENCES.includes(kind);
}
