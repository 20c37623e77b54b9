import type { Sighting } from '../output/evidence';
import { isExcerpt, isFrame, ownPlace } from '../output/places';

const TROUBLE =
  /\b(?:errors?|fail(?:ed|ure|s)?|cannot|can't|could ?n[o']t|unable|invalid|illegal|denied|refused|not (?:found|defined|allowed|match)|no such|missing|unexpected|expected|undefined|unknown|unrecognized|timed out|assert\w*|abort\w*|violat\w+|exceed\w*|must)\b/i;
const NOISE =
  /^(?:[✓✔√>$] |ok \d|(?:\S+ ){0,2}\W?(?:warn|warning|info|debug|hint|help|note)\b|npm |Waiting for the debugger|Debugger )/i;
/** A failure's reason is at one end of a long output, or a rule would have found it. */
const REACH = 300;

/** For a run that failed and that no rule could explain: the lines most likely to say why. */
export function likelyCauses(lines: string[], known: Set<number>): Sighting[] {
  const located: Sighting[] = [];
  const troubled: Sighting[] = [];
  for (let at = 0; at < lines.length; at++) {
    if (at === REACH) at = Math.max(at, lines.length - REACH);
    const text = bare(lines[at]);
    if (!text || known.has(at) || NOISE.test(text) || isExcerpt(text)) continue;
    const found = ownPlace([text]);
    if (found) {
      // Where a line is little more than a place, the words are beside it.
      const alone = isFrame(text) || !/[a-z]{2} [a-z]+ [a-z]{2}/i.test(text.replace(/^in \S+ line/i, ''));
      const beside = text.endsWith(':')
        ? lines
            .slice(at + 1, at + 4)
            .map(bare)
            .filter(Boolean)
            .join('\n')
        : bare(lines[at - 1]);
      located.push({ weight: 'hint', at, ...found, message: (alone && beside) || text });
    } else if (TROUBLE.test(text)) troubled.push({ weight: 'hint', at, message: text });
  }
  return [...located.slice(0, 10), ...troubled.slice(0, 5)];
}

/** The last words of a run, where nothing in them reads like an error. */
export function lastWords(lines: string[]): string {
  return lines
    .slice(-20)
    .map(bare)
    .filter((text) => text && !NOISE.test(text))
    .slice(-3)
    .join('\n');
}

function bare(line = ''): string {
  return line.replace(/^[\s┃#]+/, '');
}
