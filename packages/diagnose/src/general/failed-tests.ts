import { errorCode, isExcerpt, isFrame, ownPlace } from '../output/places';
import type { Parser, Reader } from '../output/reader';

const HEADING = /^(?:(\d{1,4}\)) +|(?:[✕✖✗✘×❌]|\[ *FAIL(?:ED)? *\]|FAIL(?:ED)?:?|\(fail\)) +)(\S.*)/;
/** The next test, a closing count, or another runner's section. */
const END =
  /^(?:[✓✔√○●⎯]|\(pass\)|\[[ =-]|\d+ (?:\w+,? ){0,3}(?:pass|fail)|\d+ \w+, \d|Finished in |FAILURES!|ERRORS!)/i;
const TROUBLE = /error|exception|fail|expect|assert|timed? ?out|^→ /i;
const LABEL = /^(?:Message|Stack|Failure|Error):$|^\S+:\d+$|^─$/;

/** A test marked or numbered as failed, with the reason below it. */
export const failedTests: Parser = [
  {
    cues: ['✕ ', '✖ ', '✗ ', '✘ ', '× ', '❌ ', '#)', 'FAIL', '(fail'],
    pattern: HEADING,
    read([, number, title = ''], reader) {
      const block = blockBelow(reader, number !== undefined);
      const testing = reader.category === 'test';
      const explained = block.some((text) => TROUBLE.test(text));
      if (number && !(explained && (testing || block.some(isFrame)))) return false;
      if (!explained) {
        if (testing) return reader.fail('test');
        return reader.report({ weight: 'logged', message: [title, ...block.slice(0, 3)].join('\n') });
      }
      reader.take(() => true, block.length);
      const stackAt = block.findIndex(isFrame);
      const words = block
        .slice(0, stackAt < 0 ? undefined : stackAt)
        .filter((text) => !isExcerpt(text) && !LABEL.test(text));
      const first = words.findIndex((text) => TROUBLE.test(text));
      // Mocha continues a title on the lines below it, up to a colon.
      const titled = words.slice(0, Math.max(0, first)).findIndex((text) => text.endsWith(':')) + 1;
      const message =
        words
          .slice(titled, titled + 12)
          .join('\n')
          .replace(/^→ /, '') || title;
      return reader.report({
        // Vitest lists a failure briefly before it reports it in full.
        weight: block[0]?.startsWith('→ ') || !(testing || number) ? 'logged' : 'error',
        category: number ? 'test' : undefined,
        ...(ownPlace(block.filter(isFrame)) ?? ownPlace(block.toReversed()) ?? ownPlace([title])),
        code: errorCode(message),
        test: nameOf([title, ...words.slice(0, titled)].join(' ')),
        message,
      });
    },
  },
];

/** The lines indented below a heading, or else all up to the end of the stack that follows it. */
function blockBelow(reader: Reader, numbered: boolean): string[] {
  const own = reader.indent;
  const open = reader.lines[reader.start]?.endsWith(':') ?? false;
  const within = (text: string) => !HEADING.test(text) && !END.test(text);
  const indented = reader.peek(
    (text, indent) => within(text) && (indent > own || (numbered && (own === 0 || open))),
    60,
  );
  if (reader.category !== 'test' || indented.some(isFrame)) return indented;
  const loose = reader.peek((text, indent) => within(text) && (indent >= own || indented.length > 0), 60);
  const stackAt = loose.findIndex(isFrame);
  if (stackAt < 0) return indented;
  const end = loose.findIndex((text, index) => index > stackAt && !isFrame(text));
  return end < 0 ? loose : loose.slice(0, end);
}

function nameOf(title: string): string {
  const name = title.replace(/^(?:\[fail\]: |.*\.\w+:\d+:\d+ › )/, '').split(' ─')[0] ?? '';
  return name.replace(/^(?:Failure|Error): | [[(]?[\d.]+ ?m?s[)\]]?$| \[\S+:\d+\]:$|:$/g, '');
}
