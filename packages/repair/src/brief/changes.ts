// What a brief says of a library's change: its declarations, and the uses that no type shows.
import { posix } from 'node:path';
import type { ErrorSite } from '#checks';
import { groupBy } from '#disk';
import type { Declared } from '#refactor';
import { oneLine } from '#terminal';
import { listUntyped } from '../refactorings/untyped';
import type { Evidence } from '../state/library';
import type { Repair } from '../state/proposal';
import type { RepairState } from '../state/state';
import type { BriefCause } from './choose';

const MOST_DECLARATIONS = 3;
const GUESSED_CHARACTERS = 8000;
const MOST_UNTYPED = 100;

/** The lines that stand before each cause's errors. Much evidence lowers an agent's pass rate. */
export async function describeChanges(
  causes: readonly BriefCause[],
  { state, step }: Repair,
): Promise<string[][]> {
  const guessed = new Set<string>();
  const described: string[][] = [];
  for (const { key, title, listed } of causes) {
    const hasRoom = [...guessed].join('').length < GUESSED_CHARACTERS;
    const known = key === title ? state.library.changes[title] : undefined;
    // What seems to be gone from a package may be there in another form.
    const isOpen = !known || (known.after.length === 0 && known.notes !== undefined);
    const evidence = isOpen && hasRoom ? await step.upgrade?.findEvidence(listed) : undefined;
    const ofKnown = evidence?.before.length ? [] : quoteEvidence(known);
    const blocks = quoteEvidence(evidence).filter((block) => !guessed.has(block) && !ofKnown.includes(block));
    for (const block of blocks) guessed.add(block);
    described.push([...(key === title ? [`It seems that ${title}.`] : []), ...ofKnown, ...blocks]);
  }
  return described;
}

export function quoteDeclarations(title: string, { library }: RepairState): string[] {
  return quoteEvidence(library.changes[title]);
}

function quoteEvidence({ before = [], after = [], notes = [] }: Partial<Evidence> = {}): string[] {
  const ofNotes = notes.map(({ source, text }) => quote(`Quoted from ${oneLine(source)}`, text));
  return [...quoteSide('Before', before), ...quoteSide('Now', after), ...ofNotes];
}

function quoteSide(heading: string, side: Declared[]): string[] {
  return [...groupBy(side, ({ owner, text }) => `${owner} ${text}`).values()]
    .map(([first]) => first)
    .filter(({ starts }) => starts.length > 0)
    .slice(0, MOST_DECLARATIONS)
    .map(({ path, owner, text }) =>
      quote(
        `${heading}, quoted from ${owner ? `\`${owner}\` of ` : ''}${path.replace(/.*node_modules\//, '')}`,
        text,
      ),
    );
}

/** Each line is indented, so that none is taken for a place to mend. */
function quote(heading: string, text: string): string {
  const lines = text.split('\n').map((line) => `      ${line.replace(/(?!\t)\p{Cc}/gu, ' ')}`);
  return [`  ${heading}:`, ...lines].join('\n');
}

/**
 * Those in the files where a check fails, and those of a change that the agent is to follow. A component's error may be
 * reported in its template, or in its code.
 */
export function describeUntyped(errors: readonly ErrorSite[], { state, step }: Repair): string[] {
  const toStem = (path = '') => path.slice(0, path.length - posix.extname(path).length);
  const failing = new Set(errors.map(({ path }) => toStem(path)));
  const causes = new Set(errors.map(({ cause }) => cause));
  const uses = listUntyped(state, step).filter(
    ({ path, title }) => failing.has(toStem(path)) || causes.has(title),
  );
  return [...groupBy(uses.slice(0, MOST_UNTYPED), ({ title }) => title)].map(([title, ofChange]) =>
    [
      `${title}. These places may be meant too, and have had no edit:`,
      ...ofChange.map(({ path, line, text }) => `${path}:${line}\n    | ${oneLine(text.trim(), 200)}`),
    ].join('\n'),
  );
}
