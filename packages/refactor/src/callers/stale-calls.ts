// Which calls in a file that the branch has changed still have their arguments as the base has them.
import { argumentsOf, calleeOf, KINDS, type Source, type SyntaxNode } from '#syntax';
import type { CallChange, Refactoring } from '../model/change';
import { readCalledName } from '../code/nodes';
import { compareCode, type Undoing } from '../code/same-code';

interface Calls {
  change: Refactoring;
  call: CallChange;
  source: Source;
  /** Those that the compiler has found, at the base and now. */
  atBase: SyntaxNode[];
  current: SyntaxNode[];
}

/** A call that the branch has `edited` or `added` may have either order. */
type Verdict = 'stale' | 'updated' | 'foreign' | 'edited' | 'added';

export function judgeCalls(calls: Calls, renames: Undoing['renames']): Map<SyntaxNode, Verdict> {
  const { change, call, source, atBase, current } = calls;
  const names = new Set([...atBase, ...current].map(readCalledName));
  if (names.has(change.before.name)) names.add(change.after.name);
  const listNamed = (side: Source | undefined) =>
    side?.root.findAll(...KINDS.call).filter((found) => names.has(readCalledName(found))) ?? [];
  const olds = listNamed(atBase[0]?.source);
  const news = listNamed(source);

  const undoing = { renames, calls: [...names].map((name = '') => ({ from: name, to: name, call })) };
  const compare = (old: SyntaxNode, fresh: SyntaxNode): Verdict | undefined => {
    const isSame = (how: 'as-they-were' | 'updated') => compareCode([old], [fresh], { undoing, calls: how });
    if (!atBase.includes(old)) return isSame('as-they-were') && 'foreign';
    if (isSame('updated')) return 'updated';
    return isSame('as-they-were') && 'stale';
  };
  const judge = (fresh: SyntaxNode, index: number): Verdict => {
    const counterpart = olds.length === news.length ? olds[index] : undefined;
    const inOrder = counterpart && compare(counterpart, fresh);
    if (inOrder) return inOrder;
    const verdicts = olds.flatMap((old) => compare(old, fresh) ?? []);
    const copies = news.filter(({ text }) => text === fresh.text).length;
    const isAgreed = new Set(verdicts).size === 1 && copies <= verdicts.length;
    // If the old call has been updated, one that reads as it did is a new call.
    const original = isAgreed && verdicts[0] === 'stale' && olds.find((old) => compare(old, fresh));
    const updates = original ? news.filter((candidate) => compare(original, candidate) === 'updated') : [];
    if (verdicts[0] && isAgreed) return copies + updates.length > verdicts.length ? 'edited' : verdicts[0];
    const hasOldName =
      change.before.name !== change.after.name && calleeOf(fresh)?.text.endsWith(change.before.name);
    if (hasOldName && current.includes(fresh) && !verdicts.includes('updated')) return 'stale';
    return counterpart && atBase.includes(counterpart) ? 'edited' : 'added';
  };
  return new Map(news.map((fresh, index) => [fresh, judge(fresh, index)]));
}

/** The library may have been changed to suit a caller that had the order wrong all along. */
export function isNamedInNewOrder(call: SyntaxNode, { parameters }: CallChange): boolean {
  const names = argumentsOf(call).map(({ text }) => text.split('.').at(-1));
  const moved = parameters.filter(({ slot }, index) => slot.index !== index);
  return (
    moved.length > 0 && moved.every(({ name, slot }) => slot.key === undefined && names[slot.index] === name)
  );
}

/** An argument has the name of the parameter that has moved to its place. */
export function hasNewName(call: SyntaxNode, { parameters }: CallChange): boolean {
  const names = argumentsOf(call).map(({ text }) => text.replace(/\d+$/, ''));
  return parameters.some(({ name, slot }, index) => slot.index !== index && names[slot.index] === name);
}
