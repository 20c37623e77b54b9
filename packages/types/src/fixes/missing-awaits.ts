// Which expressions lack an `await`.
import { resolve } from 'node:path';
import type * as TypeScript from 'typescript';
import { findNodeAt } from '../program/nodes';
import { canAwaitAt } from './can-await';
import { type FileUnderFix, listFileErrors, listOfferedFixes } from './file-under-fix';

export const AWAIT_FIX = 'addMissingAwait';

const DID_YOU_FORGET_AWAIT = 2773;
const NO_SUCH_PROPERTY = 2339;
/** These are reported on a whole binary expression, and are about its sides. */
const OPERATOR_ERRORS = [2365, 2367];

export interface MissingAwait {
  error: { code: number; start: number; length: number };
  operands: TypeScript.Node[];
  /** TypeScript offers to await the initializer of a variable instead. */
  hasInitializerFix: boolean;
}

export function findMissingAwaits(file: FileUnderFix): MissingAwait[] {
  return listFileErrors(file).flatMap((error) => {
    const { code, start = 0, length = 0, relatedInformation = [] } = error;
    if (!error.file || !relatedInformation.some((hint) => hint.code === DID_YOU_FORGET_AWAIT)) return [];
    const offered = listOfferedFixes(error, file).map(({ fixName }) => fixName);
    const node = findNodeAt(error.file, { start, end: start + length });
    const operands = node && offered.includes(AWAIT_FIX) ? findOperands(node, code, file) : [];
    const hasInitializerFix = offered.includes('addMissingAwaitToInitializer');
    return operands.length > 0 ? { error: { code, start, length }, operands, hasInitializerFix } : [];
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
    if (!site.hasInitializerFix) return site;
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
