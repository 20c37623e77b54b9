import type * as TypeScript from 'typescript';

/** At the top level of a module, the compiler's options have the last word. */
export function canAwaitAt(operand: TypeScript.Node, ts: typeof TypeScript): boolean {
  return !cutsOptionalChain(operand, ts) && isInAsyncBody(operand, ts);
}

/** `cart?.load().size` is `undefined` without a cart, where `(await cart?.load()).size` throws. */
function cutsOptionalChain(operand: TypeScript.Node, ts: typeof TypeScript): boolean {
  const { parent } = operand;
  if (!ts.isOptionalChain(parent) || parent.expression !== operand) return false;
  return ts.isNonNullChain(parent) || !parent.questionDotToken;
}

function isInAsyncBody(node: TypeScript.Node, ts: typeof TypeScript): boolean {
  const { parent } = node;
  if (ts.isSourceFile(parent)) return ts.isExternalModule(parent);
  if (ts.isFunctionLike(parent)) {
    // Not even an async function may await in the default of a parameter.
    const isBody = 'body' in parent && parent.body === node;
    return isBody && (ts.getCombinedModifierFlags(parent) & ts.ModifierFlags.Async) !== 0;
  }
  const isOwnScope = ts.isClassLike(parent) || ts.isEnumDeclaration(parent) || ts.isModuleDeclaration(parent);
  return !isOwnScope && isInAsyncBody(parent, ts);
}
