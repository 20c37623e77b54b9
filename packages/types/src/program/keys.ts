// The properties that a key stands for, where the checker gives it no symbol, or only a symbol of its own.
import type * as TypeScript from 'typescript';
import type { Program } from './compiler';

type Node = TypeScript.Node;
type Type = TypeScript.Type;

/** `ContextFlags.Completions`, which is not declared. A generic argument's context is then its constraint. */
const WITHOUT_INFERENCE = 4;

/** Gives nothing where the node's own symbol is the answer. */
export function findKeyedProperties(node: Node, program: Program): TypeScript.Symbol[] | undefined {
  const { ts, checker } = program;
  const { parent } = node;
  const name = (node as TypeScript.Identifier).text;
  if (!parent) return undefined;
  if (ts.isBindingElement(parent))
    return listProperties(checker.getTypeAtLocation(parent.parent), name, program);
  if (ts.isJsxAttribute(parent))
    return listProperties(checker.getContextualType(parent.parent), name, program);

  const isInObject = parent.parent && ts.isObjectLiteralExpression(parent.parent);
  if (isInObject && (parent as TypeScript.NamedDeclaration).name === node) {
    const object = parent.parent;
    const isAssigned = ts.isBinaryExpression(object.parent) && object.parent.left === object;
    const isPattern = isAssigned && object.parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
    return listProperties(checker.getTypeAtLocation(isPattern ? object.parent.right : object), name, program);
  }
  const holders = ts.isStringLiteral(node) ? listHolders(node, program) : [];
  if (holders.length === 0) return undefined;
  return holders.flatMap((holder) => listProperties(holder, name, program));
}

/** Those that a member implements, overrides, or fills in an object. */
export function listInheritedProperties(member: Node, name: string, program: Program): TypeScript.Symbol[] {
  const { ts, checker } = program;
  const owner = member.kind === ts.SyntaxKind.Parameter ? member.parent.parent : member.parent;
  if (!owner) return [];
  if (ts.isClassDeclaration(owner) || ts.isClassExpression(owner) || ts.isInterfaceDeclaration(owner)) {
    const bases = [...(owner.heritageClauses ?? [])].flatMap(({ types }) => [...types]);
    return bases.flatMap((base) => listProperties(checker.getTypeAtLocation(base), name, program));
  }
  if (!ts.isObjectLiteralExpression(owner) || member.parent !== owner) return [];

  const listExpected = (flags?: number) =>
    listProperties(checker.getContextualType(owner, flags), name, program).filter(
      (property) => !program.listDeclarations(property).includes(member as TypeScript.NamedDeclaration),
    );
  const expected = listExpected();
  return expected.length > 0 ? expected : listExpected(WITHOUT_INFERENCE);
}

/** The types of which a string may name a property: `T['a']`, `Pick<T, 'a'>`, `'a' in value` and `pluck(value, 'a')`. */
function listHolders(literal: TypeScript.StringLiteral, { ts, checker }: Program): Type[] {
  let key: Node = literal;
  while (ts.isLiteralTypeNode(key.parent) || ts.isUnionTypeNode(key.parent)) key = key.parent;
  const { parent } = key;
  const readTypes = (nodes: readonly Node[]) => nodes.map((node) => checker.getTypeAtLocation(node));
  const listEarlier = (nodes: readonly Node[] = []) => [...nodes].filter(({ end }) => end <= key.pos);

  if (ts.isIndexedAccessTypeNode(parent)) return readTypes([parent.objectType]);
  if (ts.isTypeReferenceNode(parent) || ts.isExpressionWithTypeArguments(parent))
    return readTypes(listEarlier(parent.typeArguments).slice(0, 1));
  if (ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.InKeyword)
    return readTypes([parent.right]);
  const expected = ts.isCallExpression(parent) ? checker.getContextualType(literal) : undefined;
  const takesAnyText = ts.TypeFlags.String | ts.TypeFlags.Any | ts.TypeFlags.Unknown;
  if (!expected || expected.flags & takesAnyText) return [];
  const isKeyType = expected.flags & (ts.TypeFlags.StringLiteral | ts.TypeFlags.Index);
  return isKeyType ? readTypes(listEarlier((parent as TypeScript.CallExpression).arguments).slice(-1)) : [];
}

function listProperties(type: Type | undefined, name: string, program: Program): TypeScript.Symbol[] {
  const { ts, checker } = program;
  if (!type) return [];
  const apparent = checker.getApparentType(type);
  if (apparent.flags & ts.TypeFlags.Union)
    return program.listMembers(apparent).flatMap((member) => listProperties(member, name, program));
  const property = checker.getPropertyOfType(apparent, name);
  return property ? [property] : [];
}
