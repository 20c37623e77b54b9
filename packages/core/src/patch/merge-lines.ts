// Git's merge takes changes to neighbouring lines for a conflict, and would drop an edit that fits.
import { findHunks, type Hunk } from './line-hunks';

/** One byte to a character, so that any encoding survives. */
const BYTES = 'latin1';

interface Merged {
  content: Buffer;
  /** Some of the edit is missing, as the save has changed the same lines. */
  isOverruled: boolean;
}

/** Joins a save and an edit that both began at `base`. Where they changed the same lines, the save wins. */
export function mergeLines(versions: { base: Buffer; saved: Buffer; edited: Buffer }): Merged {
  const { base, saved, edited } = versions;
  if ([base, saved, edited].some((content) => content.includes(0)))
    return { content: saved, isOverruled: true };
  const baseLines = splitLines(base);
  const savedHunks = findHunks(baseLines, splitLines(saved));
  const editedHunks = findHunks(baseLines, splitLines(edited));

  const missing = editedHunks.filter((hunk) => !savedHunks.some((savedHunk) => isWithin(hunk, savedHunk)));
  const fitting = missing.filter((hunk) => !savedHunks.some((savedHunk) => overlap(hunk, savedHunk)));
  const hunks = [...savedHunks, ...fitting].sort(
    (left, right) => left.start - right.start || left.end - right.end,
  );
  let text = '';
  let position = 0;
  for (const { start, end, lines } of hunks) {
    text += baseLines.slice(position, start).join('') + lines.join('');
    position = end;
  }
  text += baseLines.slice(position).join('');
  return { content: Buffer.from(text, BYTES), isOverruled: fitting.length < missing.length };
}

function splitLines(content: Buffer): string[] {
  return content.toString(BYTES).match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Whether the save has made the same change, or has added the same lines there among others. */
function isWithin(edit: Hunk, save: Hunk): boolean {
  const editText = edit.lines.join('');
  const saveText = save.lines.join('');
  if (edit.start === save.start && edit.end === save.end && editText === saveText) return true;
  return edit.start === edit.end && touch(edit, save) && `\n${saveText}`.includes(`\n${editText}`);
}

/** A last line with no end would run into whatever is added after it, and a line that both add would stand twice. */
function overlap(edit: Hunk, save: Hunk): boolean {
  const runsInto = (first: Hunk, second: Hunk) =>
    first.end === second.start && first.lines.at(-1)?.endsWith('\n') === false;
  const grows = ({ start, end, lines }: Hunk) => lines.length > end - start;
  if (!touch(edit, save)) return false;
  const sharesLine = grows(edit) && edit.lines.some((line) => /\w/.test(line) && save.lines.includes(line));
  const crosses = edit.start < save.end && save.start < edit.end;
  return crosses || sharesLine || runsInto(edit, save) || runsInto(save, edit);
}

function touch(left: Hunk, right: Hunk): boolean {
  return left.start <= right.end && right.start <= left.end;
}
