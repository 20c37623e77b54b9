// An account, as the body of a pull request.
import { abridge } from '#terminal';
import type { Account, Need } from '../review/account';
import { bullets, inline, table, verbatim } from './markdown';

const MOST_ROWS = 30;
const MOST_PLACES = 100;
const MOST_NOTES = 30;
/** GitHub takes 65,536 characters for a body. The causes must fit after the needs. */
const ROOM_FOR_TEXTS = 40_000;

export function renderCauses({ causes, facts }: Account): string[] {
  const rows = causes
    .slice(0, MOST_ROWS)
    .map(({ title, where, since, result, edits }) => [title, where, since, result, edits]);
  return [
    rows.length > 0 ? table(['What failed', 'Where', 'Likely since', 'Result', 'Edits'], rows) : '',
    causes.length > MOST_ROWS ? `And ${causes.length - MOST_ROWS} more causes.` : '',
    bullets(facts, MOST_ROWS),
  ];
}

export function renderNeeds(needs: readonly Need[]): string[] {
  const notes = needs.filter(({ type }) => type === 'note');
  const shown = needs.filter((need) => notes.indexOf(need) < MOST_NOTES);
  const texts = new Map(shown.map((need) => [need, readText(need)]));
  // The shortest go first, so that what they do not use is left for the longer.
  let room = ROOM_FOR_TEXTS;
  for (const [index, [need, text]] of [...texts]
    .sort((left, right) => left[1].length - right[1].length)
    .entries()) {
    const fitting = cutTo(Math.floor(room / (texts.size - index)), text);
    texts.set(need, fitting);
    room -= Math.min(room, fitting.length);
  }
  return [
    ...[...texts].flatMap(([{ type, title }, text]) => [
      `**${inline(type === 'note' ? `Note: ${title}` : title).trim()}**`,
      text && verbatim(text),
    ]),
    notes.length > MOST_NOTES ? `And ${notes.length - MOST_NOTES} more notes.` : '',
  ];
}

function readText(need: Need): string {
  if (need.type === 'failure') return [need.text, ...need.advice].filter(Boolean).join('\n');
  if (need.type !== 'note') return need.text;
  return abridge(need.items, MOST_PLACES).join('\n');
}

/** An answer has its conclusion at the end. */
function cutTo(room: number, text: string): string {
  if (text.length <= room) return text;
  const half = Math.floor(room / 2);
  const gap = `[${text.length - 2 * half} characters do not fit here. The job's log and "knack show" have them.]`;
  return [text.slice(0, half), gap, text.slice(text.length - half)].join('\n').toWellFormed();
}
