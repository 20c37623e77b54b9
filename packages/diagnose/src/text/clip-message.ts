// Cuts a long message down to the lines that tell most.
import { clip } from './clip';

const LONGEST_MESSAGE = 600;
const LONGEST_TYPED_LINE = 300;
const LONG_TYPE = /(?<=^|\s)'(?=\S)([^']{100})[^']+'(?=[\s.,:]|$)/g;
const MOST_DIFF_LINES = 12;
const CHANGED = /^[-+] /;

export function clipMessage(message: string, code = ''): string {
  const lines = message.split('\n');
  const told = /^TS\d+$/.test(code) ? shortenTypeError(lines) : shortenDiff(lines);
  return clip(told.join('\n'), LONGEST_MESSAGE);
}

/** Its reasons go from the outermost type to the innermost, which has the fault. */
function shortenTypeError(lines: string[]): string[] {
  const [headline = '', ...reasons] = lines.map((line) =>
    line.length > LONGEST_TYPED_LINE ? line.replace(LONG_TYPE, "'$1…'") : line,
  );
  while (reasons.length > 1 && [headline, ...reasons].join('\n').length > LONGEST_MESSAGE) reasons.shift();
  return [headline, ...reasons];
}

/** The two lines above a change say where it is. */
function shortenDiff(lines: string[]): string[] {
  const start = lines.findIndex((line) => /^- (?:Expected|Snapshot)/.test(line));
  if (start < 0 || lines.length <= MOST_DIFF_LINES) return lines;
  const leadsToChange = (index: number) => lines.slice(index, index + 3).some((line) => CHANGED.test(line));
  return lines.filter((_, index) => index < start || leadsToChange(index));
}
