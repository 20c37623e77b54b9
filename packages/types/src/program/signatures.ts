// The signature that a call takes, and those that a function must suit where it stands.
import type * as TypeScript from 'typescript';
import type { Program } from './compiler';
import { listInheritedProperties } from './keys';

type Declarations = TypeScript.NamedDeclaration[];

export function findSignatures(
  node: TypeScript.Node,
  program: Program,
): { steps: Declarations; roots: Declarations } {
  const { ts, checker } = program;
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    const called = checker.getResolvedSignature(node);
    return { steps: [], roots: [(called && program.findDeclaration(called)) ?? []].flat() };
  }
  const isLastName = node.parent && ts.isPropertyAccessExpression(node.parent) && node.parent.name === node;
  const isArrow = node.kind === ts.SyntaxKind.EqualsGreaterThanToken;
  const value = isLastName || isArrow ? node.parent : node;
  const roots = listExpected(value, program).flatMap((type) => listSignatures(type, program));
  return { steps: roots.length > 0 ? listSignatures(checker.getTypeAtLocation(value), program) : [], roots };
}

/** The member of a class has no context, and nor has a method. */
function listExpected(value: TypeScript.Node, program: Program): TypeScript.Type[] {
  const { ts, checker } = program;
  const isMethod = ts.isMethodDeclaration(value);
  const context = isMethod ? undefined : checker.getContextualType(value as TypeScript.Expression);
  if (context) return [context];
  const member = isMethod ? value : value.parent;
  const isMember = member && (ts.isMethodDeclaration(member) || ts.isPropertyDeclaration(member));
  if (!isMember || !ts.isIdentifier(member.name)) return [];
  const inherited = listInheritedProperties(member, member.name.text, program);
  return inherited.map((property) => checker.getTypeOfSymbol(property));
}

function listSignatures(type: TypeScript.Type, program: Program): Declarations {
  const { ts, checker } = program;
  if (type.flags & ts.TypeFlags.Union)
    return program.listMembers(type).flatMap((member) => listSignatures(member, program));
  const signatures = checker.getSignaturesOfType(type, ts.SignatureKind.Call);
  return signatures.flatMap((signature) => program.findDeclaration(signature) ?? []);
}
