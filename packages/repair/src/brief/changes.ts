// What a brief says of a library's change: its declarations, and the uses that no type shows.
import { posix } from 'node:path';
import type { ErrorSite } from '#checks';
import { groupBy } from '#disk';
import type { Declared } from '#refactor';
import { oneLine } from '#terminal';
import { listUntyped } from '../refactorings/untyped';
import type { PackageNote } from '../state/library';
import type { Repair } from '../state/proposal';
import type { RepairState } from '../state/state';
import type { BriefCause } from './choose';

const MOST_DECLARATIONS = 3;
const GUESSED_CHARACTERS = 8000;
const MOST_UNTYPED = 100;

/** `quoted` holds the guesses that the brief has so far. Much evidence lowers an agent's pass rate. */
export function describeChange(
  { key, title, listed }: BriefCause,
  quoted: Set<string>,
  { state, step, library }: Repair,
): string[] {
  if (key === title) return [`It seems that ${title}.`, ...quoteDeclarations(title, state)];
  const titles = library.guessPackageChanges(listed);
  const blocks =
    titles.length > 0
      ? titles.flatMap((guess) => quoteDeclarations(guess, state))
      : (step.upgrade?.listNotesFor(listed) ?? []).map(quoteNote);
  const fresh = blocks.filter((block) => !quoted.has(block));
  if ([...quoted, ...fresh].join('').length > GUESSED_CHARACTERS) return [];
  for (const block of fresh) quoted.add(block);
  return fresh;
}

export function quoteDeclarations(title: string, { library }: RepairState): string[] {
  const { before = [], after = [], notes = [] } = library.changes[title] ?? {};
  return [...quoteSide('Before', before), ...quoteSide('Now', after), ...notes.map(quoteNote)];
}

function quoteNote({ source, text }: PackageNote): string {
  return quote(`Quoted from ${oneLine(source)}`, text);
}

function quoteSide(heading: string, side: Declared[]): string[] {
  return [...groupBy(side, ({ owner, text }) => `${owner} ${text}`).values()]
    .map(([first]) => first)
    .filter(({ starts }) => starts.length > 0)
    .slice(0, MOST_DECLARATIONS)
    .map(({ path, owner, text }) =>
      quote(`${heading}, quoted from ${owner ? `\`${owner}\` of ` : ''}${path}`, text),
    );
}

/** Each line is indented, so that none is taken for a place to mend. */
function quote(heading: string, text: string): string {
  const lines = text.split('\n').map((line) => `      ${line.replace(/(?!\t)\p{Cc}/gu, ' ')}`);
  return [`  ${heading}:`, ...lines].join('\n');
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
