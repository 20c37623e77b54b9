import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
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

/** Reads UTF-8, or UTF-16 with a byte order mark, and gives lines that end in LF. */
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
  return decodeText(bytes, name);
}

export function decodeText(bytes: Buffer, name: string): string {
  const utf16 = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  const text = new TextDecoder(utf16).decode(bytes).replace(/\r\n?/g, '\n');
  if (!utf16 && (!isUtf8(bytes) || text.includes('\0'))) {
    const at = Math.max(text.indexOf('\ufffd'), text.indexOf('\0'));
    throw new InputError(`${name}:${lineAt(text, at)}: this is not UTF-8 text. Save the file as UTF-8.`);
  }
  return text;
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}
