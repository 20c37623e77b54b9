/* eslint-disable no-control-regex -- control characters are this file's subject */

const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]/;
const CONTROLS = new RegExp(CONTROL.source, 'g');
/** All that most output holds, and so worth a quicker way out. */
const COLOURS = /\x1b\[[\d;]*m|\r$/g;
/** Moving to the first column redraws a line, as a carriage return does. */
const FIRST_COLUMN = /\x1b\[[01]?G/g;
const ERASE_LINE = /\r\x1b\[0?K|\x1b\[2K/g;
/** CSI; OSC and the other strings, which end with their line at the latest; two-character escapes. */
const ESCAPES =
  /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]?|(?:\x1b[\]PX^_]|[\x90\x9d-\x9f])[^\x07\x1b\x9c\n]*|\x1b[ -/]*[0-~]/g;

/**
 * What a terminal would be left showing, as inert text: no escape sequences, control characters or
 * bidirectional overrides. Newlines and tabs stay; of a line redrawn with `\r`, the last state stays.
 */
export function plainText(text: string): string {
  if (!CONTROL.test(text)) return text;
  const uncoloured = text.replace(COLOURS, '');
  if (!CONTROL.test(uncoloured)) return uncoloured;
  // An erased line is redrawn with a null, which is then dropped with the other control characters.
  const plain = uncoloured.replace(FIRST_COLUMN, '\r').replace(ERASE_LINE, '\r\0').replace(ESCAPES, '');
  const lines = plain.includes('\r') ? plain.split('\n').map(lastState).join('\n') : plain;
  return lines.replace(CONTROLS, '');
}

/** Where the next character lies that `plainText` would change, or the length of the text. */
export function nextControl(text: string, from: number): number {
  CONTROLS.lastIndex = from;
  return CONTROLS.test(text) ? CONTROLS.lastIndex - 1 : text.length;
}

function lastState(line: string): string {
  let end = line.length;
  while (line[end - 1] === '\r') end--;
  return end === 0 ? '' : line.slice(line.lastIndexOf('\r', end - 1) + 1, end);
}
