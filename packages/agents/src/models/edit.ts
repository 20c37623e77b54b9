import { isUtf8 } from 'node:buffer';
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { ToolError, type Workspace } from './workspace';

const LARGEST_FILE = 2 * 2 ** 20;
const PLACEHOLDER = '[REDACTED]';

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
  if (!isUtf8(bytes) || bytes.includes(0)) throw new ToolError(`${name} is not UTF-8 text.`);
  return bytes.toString();
}

/** As a model is shown it, and writes it: with no byte order mark, and LF. */
export function asShown(text: string): string {
  return text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
}

/** Makes one edit, and keeps the file's byte order mark and line endings. */
export function applyEdit(workspace: Workspace, edit: Edit): string {
  const { path } = edit;
  const file = workspace.locate(path, 'write');
  const isNew = !edit.old && !edit.delete && !statSync(file, { throwIfNoEntry: false });
  const stored = isNew ? '' : readStored(file, path);
  if (edit.delete) {
    rmSync(file);
    return `Deleted ${path}.`;
  }
  if (edit.new === undefined) throw new ToolError('Give "new", the text to write.');

  const fresh = stored.includes('\r\n') ? asShown(edit.new).replaceAll('\n', '\r\n') : asShown(edit.new);
  const whole = { start: stored.startsWith('\ufeff') ? 1 : 0, end: stored.length };
  const { start, end } = edit.old ? find(stored, asShown(edit.old), path) : whole;
  if (fresh.includes(PLACEHOLDER) && !stored.slice(start, end).includes(PLACEHOLDER))
    throw new ToolError(`${PLACEHOLDER} hides a secret of ${path}. Edit only the lines that do not hold it.`);
  const next = stored.slice(0, start) + fresh + stored.slice(end);
  if (!isNew && next === stored) return `That leaves ${path} as it is.`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, next);
  return `${isNew ? 'Created' : 'Edited'} ${path}.`;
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
