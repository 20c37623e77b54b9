import type { Sighting } from '../output/evidence';
import { type ErrorPlace, isExcerpt, isFrame, ownPlace } from '../output/places';

const TROUBLE =
  /\b(?:errors?|fail(?:ed|ure|s)?|cannot|can't|could ?n[o']t|does not|unable|invalid|illegal|denied|refused|not (?:found|defined|allowed|set)|no such|missing|unexpected|expected|undefined|unknown|unrecognized|timed out|assert\w*|abort\w*|violat\w+|exceed\w*|required|must)\b/i;
/** Words that a program seldom ends on unless it failed. */
const DISTRESS =
  /(?<![\w/.-])(?:(?<!\b(?:0|no|none) |\b(?:0|no) \w+ )(?:failed|failure|abort(?:ed|ing))(?![:=] ?0)|errors occurred|denied|refused|not found|no such|timed out)(?![\w/-]|\.\w)/i;
const NOISE =
  /^(?:[✓✔√✅>$] |ok \d|(?:\S+ ){0,2}\W?(?:warn|warning|info|debug|hint|help|note|usage)\b|npm |::(?:notice|debug|group)|Waiting for the debugger|Debugger )/i;
const ADVICE = /^(?:Did you mean|For more|See |Try )/;
/** The middle of a long output is searched only up to its first likely line. */
const REACH = 300;

/** For a run that no rule could explain: the lines most likely to say what is wrong, those with a place first. */
export function likelyCauses(lines: string[], known: Set<number>): Sighting[] {
  const located: Sighting[] = [];
  const troubled: Sighting[] = [];
  for (let at = 0; at < lines.length; at++) {
    if (at >= REACH && located.length + troubled.length > 0) at = Math.max(at, lines.length - REACH);
    const text = bare(lines[at]);
    if (!text || known.has(at) || NOISE.test(text) || isExcerpt(text)) continue;
    const found = findPlace(text);
    if (found) {
      const message = wordsFor(lines, at);
      if (message) located.push({ weight: 'hint', at, ...found, message });
    } else if (TROUBLE.test(text) && !isFrame(text)) troubled.push({ weight: 'hint', at, message: text });
  }
  const untold = troubled.filter((guess) => !located.some(({ message }) => message.includes(guess.message)));
  const guesses = [...located.slice(0, untold.length > 0 ? 2 : 10), ...untold.slice(0, 3)];
  return guesses.map((guess) => ({ ...guess, isGuess: true }));
}

/** Whether a line has words of trouble or a place in the code, or matches `suspect`. */
export function soundsLikeError(line: string, suspect: RegExp): boolean {
  const isSuspect = TROUBLE.test(line) || suspect.test(line) || findPlace(line) !== undefined;
  return isSuspect && !NOISE.test(bare(line)) && !isExcerpt(bare(line));
}

/** The line among the last few that sounds like a failure, if any does. */
export function closingDistress(lines: string[]): string | undefined {
  return lastLines(lines).find((text) => DISTRESS.test(text) && !isFrame(text) && !/^["{[]/.test(text));
}

/** The last words of a run, where nothing in them reads like an error. */
export function lastWords(lines: string[]): string {
  return lastLines(lines).join('\n');
}

/** Where a line is little more than a place, the words are beside it: below a heading, otherwise above. */
function wordsFor(lines: string[], at: number): string {
  const text = bare(lines[at]);
  if (!isFrame(text) && !/^in /i.test(text) && /[a-z]{2} [a-z]+ [a-z]{2}|: \w+ \S/i.test(text)) return text;
  if (isRow(text)) {
    const heading = lines.slice(Math.max(0, at - REACH), at).findLast((line) => !isRow(bare(line)));
    return [bare(heading), text.replace(/ {2,}/g, ' ')].filter(Boolean).join(': ');
  }
  const above = bare(lines[at - 1]);
  const below = lines.slice(at + 1, at + 8).map(bare);
  const end = below.findIndex((line) => !/[\w^]/.test(line) || isFrame(line) || ADVICE.test(line));
  const words = end < 0 ? below : below.slice(0, end);
  if (text.endsWith(':') || !/\w/.test(above)) return words.join('\n') || text;
  return isFrame(above)
    ? ''
    : [above, ...words.filter((line) => /^(?:got|expected)\b/.test(line))].join('\n');
}

/** A row of a table, with the place in a later column. The table's heading says what is wrong with it. */
function isRow(text: string): boolean {
  return !isFrame(text) && /\S {2,}\S+:\d+(?::\d+)?(?: |$)/.test(text);
}

/** The first test is much quicker than the search, and few lines pass it. */
function findPlace(text: string): ErrorPlace | undefined {
  return /(?:\.[A-Za-z][\w+]*|file)(?:[:(]\d|"?,? (?:on |line |\d))/.test(text)
    ? ownPlace([text])
    : undefined;
}

function lastLines(lines: string[]): string[] {
  return lines
    .slice(-20)
    .map(bare)
    .filter((text) => text && !NOISE.test(text))
    .slice(-3);
}

function bare(line = ''): string {
  return line.replace(/^(?:[\s┃]|#(?!\d))+/, '');
}
