import { readFileSync, statSync } from 'node:fs';
import { decodeText, isText } from '#disk';
import { InputError, type KeyPath } from './problems';

export const MAX_TEXT_BYTES = 2 ** 20;

/** A file that a person wrote, parsed, with a way back from a key to its line. */
export interface Document {
  /** As it is shown in messages. */
  name: string;
  data: unknown;
  /** Of the key, or of the nearest one above it that is there. */
  lineOf(path: KeyPath): number;
}

/** Refuses what is not UTF-8 text, and gives lines that end in LF. */
export function readText(file: string, name: string): string {
  let bytes;
  try {
    const stat = statSync(file);
    if (!stat.isFile()) throw new InputError(`${name} is not a file.`);
    if (stat.size > MAX_TEXT_BYTES)
      throw new InputError(`${name} has ${stat.size} bytes, past the limit of 1 MB.`);
    bytes = readFileSync(file);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (!code) throw cause;
    throw new InputError(
      code === 'ENOENT' ? `${name} does not exist.` : `${name} cannot be read (${code}).`,
      { cause },
    );
  }
  return checkText(bytes, name);
}

export function checkText(bytes: Buffer, name: string): string {
  const text = decodeText(bytes).replace(/\r\n?/g, '\n');
  if (isText(bytes)) return text;
  const line = lineAt(text, text.search(/[\0\ufffd]/));
  throw new InputError(`${name}:${line}: this is not UTF-8 text. Save the file as UTF-8.`);
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}
