// Which expressions lack an `await`.
import { resolve } from 'node:path';
import type * as TypeScript from 'typescript';
import { AWAIT_CODES } from '../await-codes';
import { findNodeAt } from '../program/nodes';
import { canAwaitAt } from './can-await';
import { type FileUnderFix, listFileErrors } from './file-under-fix';

const DID_YOU_FORGET_AWAIT = 2773;
const NO_SUCH_PROPERTY = 2339;
/** These are reported on a whole binary expression, and are about its sides. */
const OPERATOR_ERRORS = [2365, 2367];

export interface MissingAwait {
  error: { code: number; start: number; length: number };
  operands: TypeScript.Node[];
}

export function findMissingAwaits(file: FileUnderFix): MissingAwait[] {
  return listFileErrors(file).flatMap((error) => {
    const { code, start = 0, length = 0, relatedInformation = [] } = error;
    const isHinted = relatedInformation.some((hint) => hint.code === DID_YOU_FORGET_AWAIT);
    if (!error.file || !isHinted || !AWAIT_CODES.has(code)) return [];
    const node = findNodeAt(error.file, { start, end: start + length });
    const operands = node && file.project.ts.isExpression(node) ? findOperands(node, code, file) : [];
    return operands.length > 0 ? { error: { code, start, length }, operands } : [];
  });
}

/** A variable is awaited once, where it gets its value, if none of its uses wants the promise. */
export function moveToInitializers(missing: MissingAwait[], file: FileUnderFix): MissingAwait[] {
  const awaitedStarts = new Set(
    missing
      .flatMap(({ operands }) => operands.filter(file.project.ts.isIdentifier))
      .map((name) => name.getStart()),
  );
  return missing.map((site) => {
    const operands = site.operands.map((operand) => findInitializer(operand, awaitedStarts, file) ?? operand);
    return { ...site, operands };
  });
}

function findOperands(node: TypeScript.Node, code: number, { project }: FileUnderFix): TypeScript.Node[] {
  const { ts } = project;
  const { parent } = node;
  if (ts.isPropertyAccessExpression(parent) && parent.name === node)
    return [code === NO_SUCH_PROPERTY ? parent.expression : parent];
  if (!ts.isBinaryExpression(node) || !OPERATOR_ERRORS.includes(code)) return [node];
  const checker = project.update().program.getTypeChecker();
  const isPromise = (type: TypeScript.Type) => type.getNonNullableType().getProperty('then') !== undefined;
  return [node.left, node.right].filter((side) => isPromise(checker.getTypeAtLocation(side)));
}

function findInitializer(
  operand: TypeScript.Node,
  awaitedStarts: Set<number>,
  { path, project }: FileUnderFix,
): TypeScript.Node | undefined {
  const { ts } = project;
  const { service, program } = project.update();
  if (!ts.isIdentifier(operand)) return undefined;
  const declaration = program.getTypeChecker().getSymbolAtLocation(operand)?.valueDeclaration;
  if (!declaration || !ts.isVariableDeclaration(declaration)) return undefined;
  const { name, type, initializer } = declaration;
  const isExported = ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Export;
  if (type || isExported || !initializer || !canAwaitAt(initializer, ts)) return undefined;

  const isMended = ({ fileName, textSpan: { start } }: TypeScript.ReferenceEntry) =>
    resolve(fileName) === path && (start === name.getStart() || awaitedStarts.has(start));
  return service.getReferencesAtPosition(path, operand.getStart())?.every(isMended) ? initializer : undefined;
}
