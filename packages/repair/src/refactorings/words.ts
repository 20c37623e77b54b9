// What a summary and a brief say of refactorings.
import { join } from 'node:path';
import { groupBy, readIfFile } from '#disk';
import { describeDoubt } from '#refactor';
import { count, oneLine } from '#terminal';
import { REFACTORING } from '../drafts/draft';
import { splitLines } from '../rules/hunks';
import type { Carried } from '../state/library';
import type { Draft, RepairState } from '../state/state';
import type { RepairStep } from '../state/step';

const LONGEST_QUOTE = 100;

interface Place {
  path: string;
  line: number;
  title: string;
}

/** As in "41 places in 6 projects". */
export function describePlaces({
  places,
  projects,
  mentions,
}: Pick<Carried, 'places' | 'projects' | 'mentions'>): string {
  const inCode = `${count(places, 'place')}${projects.length > 0 ? ` in ${count(projects.length, 'project')}` : ''}`;
  if (!mentions) return inCode;
  return `${places > 0 ? `${inCode}, and ${mentions}` : count(mentions, 'place')} in comments and documents`;
}

/** Each note has a line for each of its places. */
export function warnOfPlaces(places: readonly Place[], { workspace }: RepairStep): string[] {
  const texts = new Map(
    [...new Set(places.map(({ path }) => path))].map((path) => [
      path,
      splitLines(readIfFile(join(workspace, path))),
    ]),
  );
  return [...groupBy(places, ({ title }) => title)].map(([title, ofChange]) => {
    const lines = new Set(
      ofChange.map(({ path, line }) =>
        oneLine(`${path}:${line}  ${oneLine(texts.get(path)?.[line - 1]?.trim() ?? '', LONGEST_QUOTE)}`),
      ),
    );
    return [
      `${title}. Look at ${count(lines.size, 'place')} that may be meant too, and had no edit:`,
      ...lines,
    ].join('\n');
  });
}

export function warnOfGenerated(files: readonly { path: string }[]): string[] {
  const { size } = new Set(files.map(({ path }) => path));
  return size > 0
    ? [`An old name is still in ${count(size, 'generated file')}. Run the generator, unless CI does.`]
    : [];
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
    : `${title}. These places need a reader: a function must go in between, or the branch has changed the call or what feeds it.`;
}

export function listRefactoringTitles(rules: Draft['rules']): string[] {
  return rules.filter(({ code }) => code === REFACTORING).map(({ before }) => before);
}
