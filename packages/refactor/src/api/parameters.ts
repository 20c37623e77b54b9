// A function's parameters, and the keys that it takes from them.
import { argumentsOf, findBinding, isFunction, scopeOfBinding, type SyntaxNode, unwrap } from '#syntax';
import { isPropertyParameter, readCalledName, readKey } from '../code/nodes';
import type { Declaration } from './declarations';
import { isClass, listMembers } from './members';

const WRAPPER = /^(useCallback|cache|once|debounce|throttle)$|memo/i;

export interface Binding {
  /** The variable that holds it. A parameter that is taken apart has none. */
  name?: string;
  type?: SyntaxNode;
  fallback?: SyntaxNode;
}

export interface Parameter extends Binding {
  isOptional: boolean;
  isRest: boolean;
  /** It also declares a field. */
  isProperty: boolean;
  /** From its pattern, or from a first statement that takes it apart. */
  keys: Map<string, Binding>;
  /** The variable that holds its other keys. */
  others?: string;
}

export interface Signature {
  node: SyntaxNode;
  parameters: Parameter[];
  /** It is handed to a function, whose result is taken to have the same parameters. */
  isWrapped: boolean;
  /** Without the statement that takes a parameter apart. A declaration alone has none. */
  body?: SyntaxNode[];
}

/** That of a class is its constructor's. An overloaded function has none, and nor has a type. */
export function readSignature(declaration: Declaration): Signature | undefined {
  const callable = isClass(declaration)
    ? listMembers(declaration).find(({ name }) => name === 'constructor')
    : declaration;
  // A namespace or a type may share a function's name.
  const nodes = callable?.nodes.filter(({ kind }) => !/^(internal_module|type_alias|interface)/.test(kind));
  const [declared, overload] = nodes ?? [];
  const node = declared && !overload ? findFunction(declared) : undefined;
  if (!node) return undefined;

  const parameters = listParameters(node);
  const wrapper = node.parent?.kind === 'arguments' ? node.parent.parent : undefined;
  const isWrapped = wrapper !== undefined && readCalledName(wrapper) !== 'useCallback';
  const block = node.field('body');
  const body = block?.kind === 'statement_block' ? block.named : block && [block];
  const [declarator, further] = body?.[0]?.kind === 'lexical_declaration' ? body[0].named : [];
  const pattern = declarator?.field('name');
  const whole = parameters.find(
    ({ name }) => name !== undefined && name === declarator?.field('value')?.text,
  );
  if (!whole || further || pattern?.kind !== 'object_pattern') return { node, parameters, isWrapped, body };
  Object.assign(whole, readPattern(pattern));
  return { node, parameters, isWrapped, body: body?.slice(1) };
}

export function listParameters(node: SyntaxNode): Parameter[] {
  const list = node.field('parameters')?.named ?? [node.field('parameter')].flatMap((single) => single ?? []);
  return list.map(readParameter).filter(({ name }) => name !== 'this');
}

function findFunction(node: SyntaxNode): SyntaxNode | undefined {
  if (isFunction(node) || node.field('parameters')) return node;
  const value = node.field('value');
  const variable = [node, value].find((found) =>
    /^(shorthand_property_)?identifier$/.test(found?.kind ?? ''),
  );
  // A hook returns the functions that it declares.
  const binding =
    variable && node.kind !== 'variable_declarator' ? findBinding(variable.text, variable) : undefined;
  if (binding?.parent && scopeOfBinding(binding)?.parent)
    return binding.parent.field('name') === binding ? findFunction(binding.parent) : undefined;
  const inner = value ? unwrap(value) : node.field('type')?.named[0];
  const wrapped =
    inner?.kind === 'call_expression' && WRAPPER.test(readCalledName(inner) ?? '')
      ? argumentsOf(inner)[0]
      : inner;
  return wrapped && (isFunction(wrapped) || wrapped.kind === 'function_type') ? wrapped : undefined;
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
    isProperty: isPropertyParameter(node),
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
