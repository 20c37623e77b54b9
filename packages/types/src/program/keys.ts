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

  const listOthers = (types: (Type | undefined)[]) =>
    types
      .flatMap((type) => listProperties(type, name, program))
      .filter(
        (property) => !program.listDeclarations(property).includes(member as TypeScript.NamedDeclaration),
      );
  const spreads = [...owner.properties].filter((entry) => ts.isSpreadAssignment(entry));
  const listers = [
    () => [checker.getContextualType(owner)],
    () => [checker.getContextualType(owner, WITHOUT_INFERENCE)],
    () => spreads.map(({ expression }) => checker.getTypeAtLocation(expression)),
    () => listLaterContexts(owner, program),
  ];
  for (const listTypes of listers) {
    const properties = listOthers(listTypes());
    if (properties.length > 0) return properties;
  }
  return [];
}

/** What is expected of a variable that holds an object, wherever its own file uses it. */
function listLaterContexts({ parent }: Node, { ts, checker }: Program): (Type | undefined)[] {
  const variable = ts.isAsExpression(parent) ? parent.parent : parent;
  if (!ts.isVariableDeclaration(variable) || !ts.isIdentifier(variable.name)) return [];
  const { name } = variable;
  const symbol = checker.getSymbolAtLocation(name);
  const contexts: (Type | undefined)[] = [];
  const visit = (node: Node): void => {
    if (!ts.isIdentifier(node)) return node.forEachChild(visit);
    if (node.text !== name.text || node === name) return;
    const isShorthand = ts.isShorthandPropertyAssignment(node.parent);
    const used = isShorthand
      ? checker.getShorthandAssignmentValueSymbol(node.parent)
      : checker.getSymbolAtLocation(node);
    if (used === symbol) contexts.push(checker.getContextualType(node));
  };
  visit(variable.getSourceFile());
  return contexts;
}

/** Whether the type that a member is read from, or is declared in, has a member of some other name. */
export function hasNeighbour(node: Node, name: string, program: Program): boolean {
  const { ts, checker } = program;
  const { parent } = node;
  const isAccess = ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent);
  const holder = isAccess ? parent.expression : parent.parent;
  if (!holder) return false;
  const isExpected = ts.isObjectLiteralExpression(holder) || ts.isJsxAttributes(holder);
  const type = isExpected ? checker.getContextualType(holder) : checker.getTypeAtLocation(holder);
  return listProperties(type, name, program).length > 0;
}

/** The types of which a string may name a property: `T['a']`, `Pick<T, 'a'>`, `'a' in value`, `pluck(value, 'a')`, or a `keyof T`. */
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
  const isCompared = ts.isBinaryExpression(parent) && parent.right === literal;
  const expected = isCompared ? checker.getTypeAtLocation(parent.left) : checker.getContextualType(literal);
  if (!expected) return [];
  const isInferredKey =
    ts.isCallExpression(parent) && expected.flags & (ts.TypeFlags.StringLiteral | ts.TypeFlags.Index);
  return isInferredKey ? readTypes(listEarlier(parent.arguments).slice(-1)) : listKeyed(expected);
}

/** The `T` of `keyof T`. A union remembers how it was written in `origin`, which is not declared. */
function listKeyed(type: Type): Type[] {
  const { origin } = type as { origin?: { type?: Type; types?: Type[] } };
  const parts = (origin?.types ?? [origin]) as ({ type?: Type } | undefined)[];
  return parts.flatMap((part) => part?.type ?? (part === origin ? [] : listKeyed(part as Type)));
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
