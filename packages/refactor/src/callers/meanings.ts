// Which change, if any, the compiler's answer about a name points to.
import type { SyntaxNode } from '#syntax';
import type { Meaning, Place } from '#types';
import type { Declared, Refactoring } from '../model/change';
import { withQuotes } from '../code/nodes';

export interface Finding {
  change: Refactoring;
  /** No type says what the name is, or the types say that it is also something else. */
  isUntyped: boolean;
}

export function judgeMeaning(
  meaning: Meaning | undefined,
  name: SyntaxNode,
  changes: Refactoring[],
): Finding | undefined {
  const findChange = (place: Place) => changes.find(({ before }) => isDeclaredAt(before, place));
  const { steps = [], roots = [] } = meaning ?? {};
  const ofRoots = roots.map(findChange);
  const found = ofRoots.flatMap((change) => change ?? []);
  const change = found.find(({ doubt }) => doubt) ?? found[0] ?? steps.map(findChange).find(Boolean);
  if (change) {
    const isMixed = change.type === 'member' && ofRoots.some((root) => root?.title !== change.title);
    // A subtype may have the new name already. An override of a wrapper is no override of what it calls.
    const isOverride = steps.some(({ path, start }) => path === name.source.path && start === name.start);
    const isTaken = isRenamedMember(change)
      ? meaning?.hasNeighbour === true
      : change.isReplacement === true && isOverride;
    return { change, isUntyped: isMixed || (isTaken && change.type === 'member') };
  }

  // A key that no type expects declares itself.
  const key = withQuotes(name);
  const isOfObject =
    key.parent?.kind === 'object' || (key.parent?.kind === 'pair' && key.parent.field('key') === key);
  const isItself = ({ path, start }: Place) => isOfObject && path === key.source.path && start === key.start;
  return changes[0] && roots.every(isItself) ? { change: changes[0], isUntyped: true } : undefined;
}

export function isDeclaredAt({ path, starts }: Declared, place: Place): boolean {
  return (
    place.path === path && (place.start === undefined ? starts.length === 0 : starts.includes(place.start))
  );
}

export function isRenamedMember({ type, before, after, isReplacement }: Refactoring): boolean {
  return type === 'member' && before.name !== after.name && !isReplacement;
}
