// Changes in the user's words.
import { type CallChange, type Declared, type Doubt, isGathered } from '../model/change';

const DOUBTS: Record<Doubt, string> = {
  'declarations-only': 'only its declarations can be compared',
  'several-fit': 'the change can be read in more than one way',
  'names-differ': 'the new name or comment suggests another unit, or the opposite',
  'code-differs': 'its code, or code that it works with, has changed too',
  'no-code': 'the library has no code that shows what it means',
  'too-short': 'its code is too short to tell it from another symbol',
  'callers-differ': 'the callers that were updated have changed in other ways too',
  'only-names': 'only the names of the parameters show it',
  'became-async': 'a caller may not be meant to wait, or to become async itself',
};

export function describeDoubt(doubt: Doubt): string {
  return DOUBTS[doubt];
}

/** `local` is the name that a default export has in its own file. */
export function describeRefactoring(
  { before, after, call }: { before: Declared; after: Declared; call?: CallChange },
  local: { before: string; after: string },
  isReplacement: boolean,
): string {
  const subject = local.before === 'default' ? `the default export of ${before.path}` : `\`${local.before}\``;
  // Where a package keeps a symbol matters only if nothing else has changed.
  const isOfPackage = after.path.includes('node_modules/');
  const isMoved =
    before.path !== after.path &&
    !before.owner &&
    !isReplacement &&
    !(isOfPackage && (before.name !== after.name || call));
  const clauses = [
    describeNaming(before.name, after.name, isReplacement),
    isMoved && `was moved to ${after.path.replace(/.*node_modules\//, '')}`,
    call?.parameters.some(({ slot }) => isGathered(slot))
      ? 'takes its arguments in an object'
      : call && 'takes its arguments in another order',
  ].filter(Boolean);
  return `${subject} ${clauses.join(' and ') || `was renamed to \`${local.after}\``}`;
}

function describeNaming(oldName: string, newName: string, isReplacement: boolean): string | undefined {
  if (oldName === newName) return undefined;
  if (newName === 'default') return 'became the default export';
  if (oldName === 'default') return `became the named export \`${newName}\``;
  return `${isReplacement ? 'was replaced by' : 'was renamed to'} \`${newName}\``;
}
