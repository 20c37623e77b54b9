// A user's file as it is saved, with its byte order mark and its line endings. Snapshots and git give such text too.
import { type PathLike, readFileSync } from 'node:fs';
import { isFile } from './files';

const BOM = '\ufeff';

type LineEnding = '\n' | '\r\n';

/** Gives nothing for a path that is not a file's. */
export function readSaved(path: PathLike): string | undefined {
  return isFile(path) ? readFileSync(path, 'utf8') : undefined;
}

/** False if the file had bytes that are no UTF-8. Reading has replaced them, so they would be lost. */
export function canWriteBack(saved: string): boolean {
  return !saved.includes('\ufffd');
}

/** What to add to a tool's offset, which leaves the mark out, to get one into the saved text. */
export function measureBom(saved: string): number {
  return saved.startsWith(BOM) ? BOM.length : 0;
}

export function withoutBom(saved: string): string {
  return saved.slice(measureBom(saved));
}

/** The edit does not see the mark, and the result has it again. */
export function editBehindBom(saved: string, edit: (text: string) => string): string {
  return saved.slice(0, measureBom(saved)) + edit(withoutBom(saved));
}

export function lineEndingOf(saved: string): LineEnding {
  return saved.includes('\r\n') ? '\r\n' : '\n';
}

export function withLineEnding(text: string, ending: LineEnding): string {
  return text.replace(/\r?\n/g, ending);
}

/** With no mark, and LF: the same whichever editor has saved it. */
export function normaliseText(saved: string): string {
  return withLineEnding(withoutBom(saved), '\n');
}
