import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { REDACTED } from '#diagnose';
import { isText, lineEndingOf, measureBom, normaliseText, withLineEnding, withoutBom } from '#disk';
import { ToolError, type Workspace } from './workspace';

const LARGEST_FILE = 2 * 2 ** 20;
/** What stands for lines that a model has left out, or was not shown. */
const GAP =
  /^\(cut here: read on from line \d+\)|^[ \t]*(?:\/\/|#|\{?\/\*|<!--)[ .…(]*(?:the )?(?:rest|remaining|existing|other) [^\n]{0,60}(?:unchanged|the same|as before|\.\.\.|…)[^\n]{0,10}$/im;

export interface Edit {
  path: string;
  /** Absent or empty: `new` is the whole file. */
  old?: string;
  new?: string;
  delete?: boolean;
}

/** A text file as it is stored. */
export function readStored(file: string, name: string): string {
  const stat = statSync(file, { throwIfNoEntry: false });
  if (!stat?.isFile()) throw new ToolError(`${name} ${stat ? 'is not a file' : 'does not exist'}.`);
  if (stat.size > LARGEST_FILE) throw new ToolError(`${name} is past the limit of 2 MB.`);
  const bytes = readFileSync(file);
  if (!isText(bytes)) throw new ToolError(`${name} is not UTF-8 text.`);
  return bytes.toString();
}

/** Makes all of some edits, or throws and makes none. A file keeps its byte order mark and line endings. */
export function applyEdits(
  workspace: Workspace,
  edits: readonly Edit[],
  scrub: (text: string) => string,
): string {
  /** By file: its text after the edits so far. `undefined` is no file. */
  const planned = new Map<string, string | undefined>();
  const notes = edits.map((edit) => {
    const { path } = edit;
    const file = workspace.locate(path, 'write');
    const isThere = planned.has(file)
      ? planned.get(file) !== undefined
      : statSync(file, { throwIfNoEntry: false });
    const isNew = !edit.old && !edit.delete && !isThere;
    const stored = isNew ? '' : (planned.get(file) ?? readStored(file, path));
    const next = edit.delete ? undefined : edited(stored, edit, scrub);
    if (!isNew && next === stored) return `That leaves ${path} as it is.`;
    planned.set(file, next);
    return `${edit.delete ? 'Deleted' : isNew ? 'Created' : 'Edited'} ${path}.`;
  });
  for (const [file, text] of planned) {
    mkdirSync(dirname(file), { recursive: true });
    if (text === undefined) rmSync(file);
    else writeFileSync(file, text);
  }
  return notes.join('\n');
}

function edited(stored: string, { path, old, new: given }: Edit, scrub: (text: string) => string): string {
  if (given === undefined) throw new ToolError('Give "new", the text to write.');
  if (!old && normaliseText(given) === normaliseText(stored)) return stored;
  const fresh = withLineEnding(withoutBom(given), lineEndingOf(stored));
  const whole = { start: measureBom(stored), end: stored.length };
  const { start, end } = old ? find(stored, normaliseText(old), path) : whole;
  const replaced = stored.slice(start, end);

  const countIn = (text: string) => text.split(REDACTED).length;
  // The model has not seen the secret, so it can neither keep it nor mean to drop it.
  if (countIn(fresh) > countIn(replaced) || (!old && scrub(stored) !== stored))
    throw new ToolError(`${REDACTED} hides a secret of ${path}. Edit only the lines that do not hold it.`);
  const gap = GAP.exec(fresh)?.[0].trim();
  if (gap && stored !== '' && !stored.includes(gap))
    throw new ToolError(
      `"${gap}" would be written in place of a part of ${path}. Write all of it, or change only some lines.`,
    );
  return stored.slice(0, start) + fresh + stored.slice(end);
}

function find(stored: string, old: string, path: string): { start: number; end: number } {
  const pattern = old.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('\n', '[ \\t]*\\r?\\n');
  const [match, second] = stored.matchAll(new RegExp(pattern, 'g'));
  if (!match)
    throw new ToolError(`The text to replace is not in ${path}. Copy it exactly, with its indentation.`);
  if (second)
    throw new ToolError(`The text to replace is in ${path} more than once. Add the lines around it.`);
  return { start: match.index, end: match.index + match[0].length };
}
