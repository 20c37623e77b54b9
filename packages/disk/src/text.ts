// Where bytes become text. To write a user's file back, or to count in it as it is saved, see saved-text.ts.
import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';

/** UTF-8, without its byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

export function readFileText(file: string): string {
  return decodeText(readFileSync(file));
}

/** False for a binary file, and for text in another encoding. */
export function isText(bytes: Uint8Array): boolean {
  return isUtf8(bytes) && !bytes.includes(0);
}
