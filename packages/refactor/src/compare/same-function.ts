// Whether a function whose parameters were arranged anew is the old function in all else.
import { keyOf, type SyntaxNode } from '#syntax';
import type { Binding, Parameter, Signature } from '../api/parameters';
import { isGathered, type Slot } from '../model/change';
import { compareCode, labelSlot, type Substitute, type Undoing } from '../code/same-code';

/** A place in the new signature. */
export interface Opening extends Binding {
  slot: Slot;
  isOptional: boolean;
}

/** The same type and the same default. */
export function takesSame(
  old: Parameter,
  opening: Opening | undefined,
  after: Signature,
  undoing: Undoing,
): boolean {
  const isSame = (left: SyntaxNode | undefined, right: SyntaxNode | undefined) =>
    left && right ? compareCode([left], [right], { undoing }) !== undefined : left === right;
  if (!opening) return false;
  const newKeys = after.parameters[opening.slot.index]?.keys ?? new Map<string, Binding>();
  const hasSameKeys = [...old.keys].every(([key, { fallback }]) =>
    isSame(fallback, newKeys.get(key)?.fallback),
  );
  if (opening.slot.isSpread) return hasSameKeys && (!old.fallback || keyOf(old.fallback.text) === '{}');
  const hasSameType = !old.type || !opening.type || isSame(old.type, opening.type);
  return hasSameType && isSame(old.fallback, opening.fallback) && (old.name !== undefined || hasSameKeys);
}

/** With each use of a parameter read as its slot. */
export function hasSameBody(before: Signature, after: Signature, slots: Slot[], undoing: Undoing): boolean {
  const isObject = (index: number) => slots.some((slot) => slot.index === index && isGathered(slot));
  const newSlots = after.parameters.map((_, index) => ({ index, isSpread: isObject(index) }));
  const variables = { before: nameSlots(before, slots), after: nameSlots(after, newSlots) };
  const substitute: Substitute = (node, side) => {
    const isAccess = node.kind === 'member_expression';
    const holder = isAccess ? node.field('object') : node;
    const isVariable = holder && /^(identifier|shorthand_property_identifier)$/.test(holder.kind);
    const slot = isVariable ? variables[side].get(holder.text) : undefined;
    if (!slot || (isAccess && !slot.isSpread)) return undefined;
    return [labelSlot(isAccess ? { index: slot.index, key: node.named.at(-1)?.text } : slot)];
  };
  const listCode = ({ node, body = [] }: Signature) => [
    ...node.children.filter(
      (child) => /^(async|\*|static)$/.test(child.kind) || child === node.field('return_type'),
    ),
    ...body,
  ];
  const readGenerics = ({ node }: Signature) =>
    node
      .field('type_parameters')
      ?.named.map(({ named }) => named[0]?.text)
      .join();
  const isSame = compareCode(listCode(before), listCode(after), { undoing, substitute }) !== undefined;
  return isSame && readGenerics(before) === readGenerics(after);
}

function nameSlots({ parameters }: Signature, slots: Slot[]): Map<string | undefined, Slot> {
  const named = new Map<string | undefined, Slot>();
  for (const [position, { name, keys, others }] of parameters.entries()) {
    const slot = slots[position] ?? { index: position };
    named.set(name, slot).set(others, slot);
    for (const [key, binding] of keys)
      named.set(binding.name, {
        index: slot.index,
        key: slot.key === undefined ? key : `${slot.key}.${key}`,
      });
  }
  return named;
}
