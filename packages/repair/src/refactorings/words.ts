// What a summary and a brief say of refactorings.
import { groupBy } from '#disk';
import { describeDoubt } from '#refactor';
import { count } from '#terminal';
import { REFACTORING } from '../drafts/draft';
import type { Carried, UntypedUse } from '../state/library';
import type { Draft, RepairState } from '../state/state';

const MOST_PLACES_TOLD = 10;

/** As in "41 places in 6 projects". */
export function describePlaces({ places, projects }: Pick<Carried, 'places' | 'projects'>): string {
  return `${count(places, 'place')}${projects.length > 0 ? ` in ${count(projects.length, 'project')}` : ''}`;
}

export function warnOfUntyped(uses: readonly Pick<UntypedUse, 'path' | 'line' | 'title'>[]): string[] {
  return [...groupBy(uses, ({ title }) => title)].map(([title, ofChange]) => {
    const places = ofChange.slice(0, MOST_PLACES_TOLD).map(({ path, line }) => `${path}:${line}`);
    const more = ofChange.length > places.length ? `, and ${ofChange.length - places.length} more` : '';
    return `${title}. Look at ${count(ofChange.length, 'place')} that may be meant too, and had no edit: ${places.join(', ')}${more}`;
  });
}

/** No check may be there to show that those callers are wrong. */
export function warnOfUndone({ library }: RepairState): string[] {
  return library.undone.map(
    (change) =>
      `It seems that ${change.title}, but the edit to ${describePlaces(change)} was not kept. Look at its callers.`,
  );
}

/** Why the drafts of a refactoring need a reader. */
export function describeUnproved(title: string, { library }: RepairState): string {
  const doubt = library.changes[title]?.doubt;
  return doubt
    ? `It seems that ${title}. That is not proved, as ${describeDoubt(doubt)}.`
    : `${title}. These places need a reader: a function must go in between, or the branch has changed what feeds the call.`;
}

export function listRefactoringTitles(rules: Draft['rules']): string[] {
  return rules.filter(({ code }) => code === REFACTORING).map(({ before }) => before);
}
