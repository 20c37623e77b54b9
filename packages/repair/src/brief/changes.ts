// What a brief says of a library's change: its declarations, and the uses that no type shows.
import { posix } from 'node:path';
import type { ErrorSite } from '#checks';
import { groupBy } from '#disk';
import type { Declared } from '#refactor';
import { oneLine } from '#terminal';
import { listUntyped } from '../refactorings/untyped';
import type { Repair } from '../state/proposal';
import type { RepairState } from '../state/state';

const MOST_DECLARATIONS = 3;
const MOST_UNTYPED = 100;

/** Each line is indented, so that none is taken for a place to mend. */
export function quoteDeclarations(title: string, { library }: RepairState): string[] {
  const { before = [], after = [] } = library.changes[title] ?? {};
  const quote = (heading: string, side: Declared[]) =>
    [...groupBy(side, ({ owner, text }) => `${owner} ${text}`).values()]
      .map(([first]) => first)
      .filter(({ starts }) => starts.length > 0)
      .slice(0, MOST_DECLARATIONS)
      .flatMap(({ path, owner, text }) => [
        `  ${heading}, quoted from ${owner ? `\`${owner}\` of ` : ''}${path}:`,
        ...text.split('\n').map((line) => `      ${line.replace(/(?!\t)\p{Cc}/gu, ' ')}`),
      ]);
  return [...quote('Before', before), ...quote('Now', after)];
}

/** Those in the files where a check fails. A component's error may be reported in its template, or in its code. */
export function describeUntyped(errors: readonly ErrorSite[], { state, step }: Repair): string[] {
  const toStem = (path = '') => path.slice(0, path.length - posix.extname(path).length);
  const failing = new Set(errors.map(({ path }) => toStem(path)));
  const uses = listUntyped(state, step).filter(({ path }) => failing.has(toStem(path)));
  return [...groupBy(uses.slice(0, MOST_UNTYPED), ({ title }) => title)].map(([title, ofChange]) =>
    [
      `${title}. These places may be meant too, and have had no edit:`,
      ...ofChange.map(({ path, line, text }) => `${path}:${line}\n    | ${oneLine(text.trim(), 200)}`),
    ].join('\n'),
  );
}
