import type * as TypeScript from 'typescript';
import type { TypeKind } from '../questions';
import type { Program } from './compiler';

const KINDS_BY_FLAG: [keyof typeof TypeScript.TypeFlags, TypeKind][] = [
  ['Any', 'unknown'],
  ['Unknown', 'unknown'],
  ['StringLike', 'string'],
  ['NumberLike', 'number'],
  ['BigIntLike', 'bigint'],
  ['BooleanLike', 'boolean'],
  ['ESSymbolLike', 'symbol'],
  ['Null', 'null'],
  ['VoidLike', 'undefined'],
];

export function listKinds(type: TypeScript.Type, program: Program): TypeKind[] {
  const { TypeFlags } = program.ts;
  const listMemberKinds = () => program.listMembers(type).flatMap((member) => listKinds(member, program));
  if (type.flags & TypeFlags.Never) return [];
  if (type.flags & TypeFlags.Union) return listMemberKinds();
  const flagged = KINDS_BY_FLAG.find(([flag]) => type.flags & TypeFlags[flag]);
  if (flagged) return [flagged[1]];

  if (type.flags & (TypeFlags.Instantiable | TypeFlags.Intersection)) {
    const constraint = program.checker.getBaseConstraintOfType(type);
    if (!constraint) return ['unknown'];
    if (constraint !== type) return listKinds(constraint, program);
  }
  // A branded string is a string.
  if (type.flags & TypeFlags.Intersection)
    return [listMemberKinds().find((kind) => kind !== 'object') ?? 'object'];
  return [classifyObject(type, program)];
}

function classifyObject(type: TypeScript.Type, { ts, checker }: Program): TypeKind {
  if (checker.isArrayLikeType(type)) return 'array';
  if (checker.getPropertyOfType(type, 'then')) return 'promise';
  const signatureKinds = [ts.SignatureKind.Call, ts.SignatureKind.Construct];
  const hasSignature = signatureKinds.some((kind) => checker.getSignaturesOfType(type, kind).length > 0);
  return hasSignature || type.getSymbol()?.name === 'Function' ? 'function' : 'object';
}
