// Where each old parameter of a function has gone.
import { keyOf, type SyntaxNode } from '#syntax';
import type { Declaration } from '../api/declarations';
import { isClass, listMembers } from '../api/members';
import { type Parameter, readSignature, type Signature } from '../api/parameters';
import { type CallChange, isGathered } from '../model/change';
import { hasKeyword, readKey } from '../code/nodes';
import type { Undoing } from '../code/same-code';
import { listWords } from '../code/words';
import { hasSameBody, type Opening, takesSame } from './same-function';

export interface SignatureChange {
  call: CallChange;
  /** Only the order in which the body uses them tells which parameter is which, or unknown code wraps it. */
  isGuess: boolean;
  hasBody: boolean;
  /** Each parameter's old name, and its new name or key. */
  names: (string | undefined)[][];
  /** Whether the function is the old one in all else. */
  isSame(undoing: Undoing): boolean;
}

export type FindType = (name: string) => Declaration | undefined;

/** Gives nothing if the arguments stay where they are, or if the change is more than a new arrangement. */
export function compareSignatures(
  oldDeclaration: Declaration,
  newDeclaration: Declaration,
  findType: FindType,
): SignatureChange | undefined {
  const [oldSignature, newSignature] = [readSignature(oldDeclaration), readSignature(newDeclaration)];
  if (!oldSignature || !newSignature) return undefined;
  const [before, after] = [withoutRest(oldSignature), withoutRest(newSignature)];
  const hasRest = before !== oldSignature;
  if (
    hasRest !== (after !== newSignature) ||
    (hasRest && before.parameters.length !== after.parameters.length)
  )
    return undefined;
  if (listNames(before).join() === listNames(after).join()) return undefined;

  const openings = listOpenings(before, after, findType);
  const byName = before.parameters.map((parameter) => findByName(parameter, openings, after, findType));
  const taken = fillByUse(byName, { before, after, openings });
  if (!taken || !fillsAllNeeded(taken, openings)) return undefined;
  const slots = taken.map(({ slot }) => slot);
  if (slots.every((slot, index) => slot.index === index && slot.key === undefined)) return undefined;

  // Parameters that have only swapped their names take the same arguments as ever.
  const hasSameTypes = listTypes(before).join() === listTypes(after).join();
  const inPlace = slots.map((_, index) => ({ index }));
  const isOnlyRenamed = () => hasSameBody(before, after, inPlace, { renames: [], calls: [] });
  const areNamesPrivate =
    before.body !== undefined && !before.parameters.some(({ isProperty }) => isProperty);
  if (hasSameTypes && !slots.some(isGathered) && areNamesPrivate && isOnlyRenamed()) return undefined;

  return {
    call: {
      parameters: slots.map((slot, index) => ({ name: before.parameters[index]?.name ?? 'options', slot })),
      required: after.parameters.findLastIndex(({ isOptional }) => !isOptional) + 1,
      hasRest: hasRest || undefined,
      isConstructor: isClass(newDeclaration) || undefined,
    },
    isGuess: before.isWrapped || (hasSameTypes && byName.every((opening) => !opening)),
    names: taken.map(({ slot, name }, index) => [before.parameters[index]?.name, slot.key ?? name]),
    hasBody: before.body !== undefined,
    isSame: (undoing) =>
      before.parameters.every((parameter, index) => takesSame(parameter, taken[index], after, undoing)) &&
      hasSameBody(before, after, slots, undoing),
  };
}

/** A last parameter for all further arguments stays where it is. */
function withoutRest(signature: Signature): Signature {
  const { parameters } = signature;
  return parameters.at(-1)?.isRest ? { ...signature, parameters: parameters.slice(0, -1) } : signature;
}

function listNames({ parameters }: Signature): string[] {
  return parameters.map(({ name }) => name ?? '{}');
}

function listTypes({ parameters }: Signature): string[] {
  return parameters.map(({ type }) => keyOf(type?.text ?? ''));
}

/** Each position, or else its keys if it gathers what were parameters. */
function listOpenings(before: Signature, after: Signature, findType: FindType): Opening[] {
  const oldTypes = listTypes(before).filter(Boolean);
  const isFewer = after.parameters.length < before.parameters.length;
  const positional = new Set(listNames(after));
  const missing = listNames(before).filter((name) => !positional.has(name));
  return after.parameters.flatMap((parameter, index) => {
    const keys = listKeys(parameter, index, after, findType);
    const hasOldName = keys.some(({ slot }) => missing.includes(slot.key ?? ''));
    const isNew =
      !listNames(before).includes(parameter.name ?? '') && !oldTypes.includes(listTypes(after)[index] ?? '');
    // `id` to `user`, with `user.id` in the body, takes a thing that the callers may not have.
    const isMadeForIt = parameter.name === undefined || parameter.type?.kind === 'object_type';
    const gathers = isFewer ? hasOldName || (isNew && keys.length > 1) : hasOldName && isMadeForIt;
    return gathers ? keys : { ...parameter, slot: { index } };
  });
}

function listKeys(
  parameter: Parameter,
  index: number,
  { body = [] }: Signature,
  findType: FindType,
): Opening[] {
  const { name, type, keys } = parameter;
  const accesses = body.flatMap((statement) => statement.findAll('member_expression'));
  const read = accesses.filter((access) => access.field('object')?.text === name);
  const members = new Map(listTypeMembers(type, findType).map((node) => [readKey(node.field('name')), node]));
  const names = new Set([...keys.keys(), ...members.keys(), ...read.map((node) => node.named.at(-1)?.text)]);
  return [...names].map((key) => {
    const member = members.get(key);
    return {
      ...keys.get(key ?? ''),
      type: member?.field('type')?.named[0],
      slot: { index, key },
      isOptional: !member || hasKeyword(member, '?'),
    };
  });
}

function listTypeMembers(type: SyntaxNode | undefined, findType: FindType): SyntaxNode[] {
  if (!type) return [];
  if (type.kind === 'object_type') return type.named;
  if (type.kind === 'intersection_type') return type.named.flatMap((part) => listTypeMembers(part, findType));
  const named = findType((type.field('name') ?? type).text);
  return named ? listMembers(named).flatMap(({ nodes }) => nodes) : [];
}

function findByName(
  { name, type, keys }: Parameter,
  openings: Opening[],
  after: Signature,
  findType: FindType,
): Opening | undefined {
  const named = openings.find((opening) => (opening.slot.key ?? opening.name) === name && name !== undefined);
  if (named) return named;

  // An object of options goes into the object that has taken its type, its name or its keys.
  const index = after.parameters.findIndex((parameter, position) => {
    const newKeys = openings.flatMap(({ slot }) => (slot.index === position ? (slot.key ?? []) : []));
    const typeName = (parameter.type?.field('name') ?? parameter.type)?.text ?? '';
    const bases = [parameter.type, ...(findType(typeName)?.nodes ?? [])].map((node) => node?.text ?? '');
    const oldTypeName = /^[A-Z][\w$]*/.exec(type?.text ?? '')?.[0] ?? '\0';
    const isExtended = bases.some((text) => listWords(text.replace(/\{[^]*\}/, '')).includes(oldTypeName));
    const oldKeys = [
      ...keys.keys(),
      ...listTypeMembers(type, findType).map((node) => readKey(node.field('name'))),
    ];
    const hasKeys = oldKeys.length > 0 && oldKeys.every((key) => newKeys.includes(key ?? ''));
    const hasName = name !== undefined && [parameter.name, parameter.others].includes(name);
    return newKeys.length > 0 && (isExtended || hasKeys || hasName);
  });
  return index < 0 ? undefined : { slot: { index, isSpread: true }, isOptional: true };
}

/** Parameters that were renamed as well are paired in the order in which the bodies first use them. */
function fillByUse(
  byName: (Opening | undefined)[],
  { before, after, openings }: { before: Signature; after: Signature; openings: Opening[] },
): Opening[] | undefined {
  const sortByUse = <Used>(
    candidates: Used[],
    { body = [] }: Signature,
    getName: (used: Used) => unknown,
  ) => {
    const words = listWords(body.map(({ text }) => text).join(' '));
    const findUse = (used: Used) => words.indexOf(String(getName(used)));
    return candidates.toSorted((left, right) => findUse(left) - findUse(right));
  };
  const hasSpread = (opening: Opening) =>
    opening.isOptional &&
    byName.some((found) => found?.slot.isSpread && found.slot.index === opening.slot.index);
  const free = openings.filter((opening) => !byName.includes(opening) && !hasSpread(opening));
  const left = before.parameters.filter((_, index) => !byName[index]);
  if (left.length > 0 && left.length !== free.length) return undefined;
  const oldOrder = sortByUse(left, before, ({ name }) => name);
  const newOrder = sortByUse(free, after, ({ name, slot }) => name ?? slot.key);
  return before.parameters.flatMap(
    (parameter, index) => byName[index] ?? newOrder[oldOrder.indexOf(parameter)] ?? [],
  );
}

function fillsAllNeeded(taken: Opening[], openings: Opening[]): boolean {
  const isSpreadInto = ({ slot }: Opening) =>
    taken.some((opening) => opening.slot.isSpread && opening.slot.index === slot.index);
  return openings.every((opening) => opening.isOptional || taken.includes(opening) || isSpreadInto(opening));
}
