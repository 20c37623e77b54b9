import { place, placeIn } from '../output/places';
import type { Parser } from '../output/reader';

const UNFORMATTED = 'would be reformatted';

/** ruff, and the formats it shares with flake8 and black. */
export const ruff: Parser = [
  {
    cues: [':#'],
    pattern: /^([^\s:]+\.(?:pyi?|ipynb)):(\d+):(\d+): (([A-Z]{1,5}\d{3,4}):? (?:\[\*\] )?(.*))/,
    read([, file, line, column, message = '', code, essence], reader) {
      reader.report({
        weight: 'error',
        category: 'lint',
        ...place(file, line, column),
        columnUnit: 'code point',
        code,
        message,
        essence,
      });
    },
  },
  {
    pattern: /^(?:([A-Z]{1,5}\d{3,4})|(invalid-syntax|unformatted):) (?:\[\*\] )?(.*)/,
    read({ 1: rule, 2: kind, 3: words, input }, reader) {
      if (!reader.next.startsWith('--> ')) return false;
      const found = placeIn(reader.take(() => true, 1)[0] ?? '');
      const [category, essence] =
        kind === 'unformatted' ? (['format', UNFORMATTED] as const) : (['lint', words] as const);
      return reader.report({
        weight: 'error',
        category,
        ...found,
        columnUnit: 'code point',
        code: rule ?? kind,
        message: input,
        essence,
      });
    },
  },
  {
    pattern: /^[Ww]ould reformat:? (.+)/,
    read({ 1: file, input }, reader) {
      reader.report({ weight: 'error', category: 'format', file, message: input, essence: UNFORMATTED });
    },
  },
  {
    pattern: /^Found \d+ errors? \(\d+ fixed, (\d+) remaining\)/,
    read: ([, remaining], reader) => (remaining === '0' ? reader.succeed() : reader.fail('lint')),
  },
];
