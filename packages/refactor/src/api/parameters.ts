// A function's parameters, and the keys that it takes from them.
import { isFunction, type SyntaxNode, unwrap } from '#syntax';
import { readKey } from '../code/nodes';
import type { Declaration } from './declarations';
import { isClass, listMembers } from './members';

export interface Binding {
  /** The variable that holds it. A parameter that is taken apart has none. */
  name?: string;
  type?: SyntaxNode;
  fallback?: SyntaxNode;
}

export interface Parameter extends Binding {
  isOptional: boolean;
  isRest: boolean;
  /** From its pattern, or from a first statement that takes it apart. */
  keys: Map<string, Binding>;
  /** The variable that holds its other keys. */
  others?: string;
}

export interface Signature {
  node: SyntaxNode;
  parameters: Parameter[];
  /** Without the statement that takes a parameter apart. A declaration alone has none. */
  body?: SyntaxNode[];
}

/** That of a class is its constructor's. An overloaded function has none. */
export function readSignature(declaration: Declaration): Signature | undefined {
  const callable = isClass(declaration)
    ? listMembers(declaration).find(({ name }) => name === 'constructor')
    : declaration;
  const [declared, overload] = callable?.nodes ?? [];
  const node = declared && !overload ? findFunction(declared) : undefined;
  if (!node) return undefined;

  const list = node.field('parameters')?.named ?? [node.field('parameter')].flatMap((single) => single ?? []);
  const parameters = list.map(readParameter).filter(({ name }) => name !== 'this');
  const block = node.field('body');
  const body = block?.kind === 'statement_block' ? block.named : block && [block];
  const [declarator, further] = body?.[0]?.kind === 'lexical_declaration' ? body[0].named : [];
  const pattern = declarator?.field('name');
  const whole = parameters.find(
    ({ name }) => name !== undefined && name === declarator?.field('value')?.text,
  );
  if (!whole || further || pattern?.kind !== 'object_pattern') return { node, parameters, body };
  Object.assign(whole, readPattern(pattern));
  return { node, parameters, body: body?.slice(1) };
}

function findFunction(node: SyntaxNode): SyntaxNode | undefined {
  if (isFunction(node) || node.field('parameters')) return node;
  const value = node.field('value');
  const inner = value ? unwrap(value) : node.field('type')?.named[0];
  return inner && (isFunction(inner) || inner.kind === 'function_type') ? inner : undefined;
}

function readParameter(node: SyntaxNode): Parameter {
  const pattern = node.field('pattern') ?? node.field('left') ?? node;
  const fallback = node.field('value') ?? node.field('right');
  const isRest = pattern.kind === 'rest_pattern';
  return {
    name: isRest ? pattern.named[0]?.text : readVariable(pattern),
    type: node.field('type')?.named[0],
    fallback,
    isOptional: node.kind === 'optional_parameter' || fallback !== undefined || isRest,
    isRest,
    ...readPattern(pattern),
  };
}

function readPattern(pattern: SyntaxNode): Pick<Parameter, 'keys' | 'others'> {
  const entries = pattern.kind === 'object_pattern' ? pattern.named : [];
  const rest = entries.find(({ kind }) => kind === 'rest_pattern');
  const keys = entries
    .filter((entry) => entry !== rest)
    .map((entry): [string, Binding] => {
      const target = entry.field('value') ?? entry;
      const variable = target.field('left') ?? target;
      const key = readKey(entry.field('key') ?? variable) ?? entry.text;
      return [key, { name: readVariable(variable), fallback: target.field('right') }];
    });
  return { keys: new Map(keys), others: rest?.named[0]?.text };
}

function readVariable(pattern: SyntaxNode): string | undefined {
  return pattern.children.length === 0 ? pattern.text : undefined;
}
