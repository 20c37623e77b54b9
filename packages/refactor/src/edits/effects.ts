// Whether two arguments may be evaluated in the other order.
import { calleeOf, findBinding, isCall, isFunction, isLiteral, listUses, type SyntaxNode } from '#syntax';

const EFFECT = /^(await|yield|update|(augmented_)?assignment)_expression$/;
const HARMLESS_CALL =
  /^(Date(\.(now|parse|UTC))?|Math\.(?!random)\w+|Number|String|Boolean|BigInt|Map|Set|Error|RegExp)$|\.(getTime|valueOf|to(ISO)?String|toFixed|to(Lower|Upper)Case|trim)$/;
const WRAPPER =
  /^(array|object|pair|template_string|template_substitution|(unary|parenthesized|non_null|as)_expression)$/;

export function mustKeepOrder(first: SyntaxNode, second: SyntaxNode): boolean {
  return (hasEffect(first) && !isInert(second)) || (hasEffect(second) && !isInert(first));
}

/** It has no effect, and no effect of other code changes its value. */
export function isInert(node: SyntaxNode): boolean {
  if (node.kind === 'identifier' || node.kind === 'shorthand_property_identifier') return isConstant(node);
  if (WRAPPER.test(node.kind)) return !hasEffect(node) && node.named.every(isInert);
  return (
    isFunction(node) || isLiteral(node) || /^(this|property_identifier|string_fragment)$|type/.test(node.kind)
  );
}

function hasEffect(node: SyntaxNode): boolean {
  if (isFunction(node)) return false;
  if (isCall(node) && !HARMLESS_CALL.test(calleeOf(node)?.text ?? '')) return true;
  return EFFECT.test(node.kind) || node.children[0]?.kind === 'delete' || node.named.some(hasEffect);
}

function isConstant(name: SyntaxNode): boolean {
  const binding = findBinding(name.text, name);
  const declaration = binding?.ancestors.find(({ kind }) =>
    /_declaration$|^formal_parameters$|^arrow_/.test(kind),
  );
  if (!binding || /^(let|var)\b/.test(declaration?.text ?? '')) return false;
  const isWritten = (use: SyntaxNode) => EFFECT.test(use.parent?.kind ?? '') && use.parent?.named[0] === use;
  return !listUses(binding).some(isWritten);
}
