import { errorCode, isExcerpt, isFrame, ownPlace } from '../output/places';
import type { Parser } from '../output/reader';

const HEADING = /^(?:(\d{1,4}\))|[✕✖✗✘×❌]|\[ *FAIL(?:ED)? *\]|FAIL(?:ED)?:?|\(fail\)) +(\S.*)/;
const TROUBLE = /error|exception|fail|expect|assert|timed? ?out/i;

/** A test marked or numbered as failed, with the reason below it. */
export const failedTests: Parser = [
  {
    pattern: HEADING,
    read([, number, title = ''], reader) {
      const own = reader.indent;
      const belongs = (text: string, indent: number) =>
        (indent > own || (own === 0 && number !== undefined)) && !HEADING.test(text) && !/^[✓✔√○]/.test(text);
      const block = reader.peek(belongs, 40);
      const testing = reader.category === 'test';
      const explained = block.some((text) => TROUBLE.test(text) || text.startsWith('→ '));
      if (number && !(explained && (testing || block.some(isFrame)))) return false;
      if (!explained) {
        if (testing) return reader.fail('test');
        return reader.report({ weight: 'logged', message: [title, ...block.slice(0, 3)].join('\n') });
      }
      reader.take(belongs, 40);
      const stackAt = block.findIndex(isFrame);
      const words = block.slice(0, stackAt < 0 ? undefined : stackAt).filter((text) => !isExcerpt(text));
      const first = Math.max(
        0,
        words.findIndex((text) => TROUBLE.test(text) && !/^\S+:\d+$/.test(text)),
      );
      const message =
        words
          .slice(first, first + 10)
          .join('\n')
          .replace(/^→ /, '') || title;
      return reader.report({
        // Vitest lists a failure briefly before it reports it in full.
        weight: block[0]?.startsWith('→ ') || !(testing || number) ? 'logged' : 'error',
        category: number ? 'test' : undefined,
        ...(ownPlace(block.filter(isFrame)) ?? ownPlace([...block, title])),
        code: errorCode(message),
        test: [title, ...words.slice(0, first).filter((text) => text.endsWith(':'))]
          .join(' ')
          .replace(/ \(?[\d.]+ ?m?s\)?$|:$/, ''),
        message,
      });
    },
  },
];
