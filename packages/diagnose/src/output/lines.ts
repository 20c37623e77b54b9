import { nextControl, plainText } from '../text/plain-text';
import { removeDecoration } from './decoration';
import { expandJsonReport, mayHoldJsonReport } from './json-reports';
import type { PrefixedLines } from './nx-tasks';
import { removePrefixes } from './prefixes';

/** No pattern sees more of a line than this, which is what keeps reading linear on any input. */
const LONGEST = 1000;
// eslint-disable-next-line no-control-regex -- the escape that moves the cursor up
const CURSOR_UP = /\x1b\[(\d{0,3})[AF]/;

/** The output as a person would have read it: plain lines, each task's together and without its prefix. */
export function linesOf(printed: string, programs: string[], groups?: PrefixedLines[]): string[] {
  // Nx does not end this warning with a newline, so another task's line may follow at once.
  const output = printed.replace(/exited with non-zero status code(?=[^\s\p{Cc}])/gu, '$&\n');
  const lines: string[] = [];
  const addLine = (line: string) => lines.push(line.length > LONGEST ? shorten(line) : line.trimEnd());
  const hasJson = mayHoldJsonReport(output);
  let control = -1;
  for (let start = 0; start < output.length;) {
    const newline = output.indexOf('\n', start);
    const end = newline < 0 ? output.length : newline;
    if (control < start) control = nextControl(output, start);
    let line = output.slice(start, end);
    if (control < end) line = plainText(line.includes('\x1b') ? drawOver(lines, line) : line);
    if (hasJson) expandJsonReport(line).forEach(addLine);
    else addLine(line);
    start = end + 1;
  }
  while (lines.at(-1) === '') lines.pop();
  return removeDecoration(removePrefixes(lines, programs, groups));
}

/** Live reporters move up and draw over their interim counts. Drops those, and returns what is drawn next. */
function drawOver(lines: string[], line: string): string {
  if (!CURSOR_UP.test(line)) return line;
  const parts = line.split(CURSOR_UP);
  for (let index = 1; index < parts.length; index += 2)
    lines.length = Math.max(0, lines.length - Number(parts[index] || 1));
  return parts.at(-1) ?? '';
}

/** Keeps both ends, cut between words where it can: half a secret would no longer be recognised. */
function shorten(line: string): string {
  const head = line.slice(0, LONGEST - 301).replace(/(?<=[^\w-])[\w-]{1,100}$|[\ud800-\udbff]$/, '');
  const tail = line.slice(-300).replace(/^[\w-]{1,100}(?![\w-])|^[\udc00-\udfff]/, '');
  return `${head}…${tail.trimEnd()}`;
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
