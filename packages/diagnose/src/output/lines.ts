import { plainText } from '../text/plain-text';
import { removePrefixes } from './prefixes';

/** No pattern sees more of a line than this, which is what keeps reading linear on any input. */
const LONGEST = 1000;
// eslint-disable-next-line no-control-regex -- the escape that moves the cursor up
const CURSOR_UP = /\x1b\[(\d{0,3})[AF]/;

/** The output as a person would have read it: plain lines, each task's together and without its prefix. */
export function linesOf(output: string, programs: string[]): string[] {
  const lines = output.includes('\x1b') ? redrawnLines(output) : plainText(output).split('\n');
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    lines[index] =
      line.length > LONGEST ? `${line.slice(0, LONGEST - 301)}…${line.slice(-300)}` : line.trimEnd();
  }
  while (lines.at(-1) === '') lines.pop();
  return removePrefixes(lines, programs);
}

/** Live reporters move up and draw over their interim counts. */
function redrawnLines(output: string): string[] {
  const lines: string[] = [];
  for (const [index, part] of output.split(CURSOR_UP).entries()) {
    if (index % 2 === 1) lines.length = Math.max(0, lines.length - 1 - Number(part || 1));
    else for (const line of plainText(part).split('\n')) lines.push(line);
  }
  return lines;
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** The lines of the raw output, as `head` and `tail` count them. */
export function countLines(output: string): number {
  let count = output === '' || output.endsWith('\n') ? 0 : 1;
  for (let index = output.indexOf('\n'); index >= 0; index = output.indexOf('\n', index + 1)) count++;
  return count;
}
