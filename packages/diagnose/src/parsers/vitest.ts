import { errorCode, place, readErrorBlock } from '../output/places';
import { error, ignore, type Parser, type Reader } from '../output/reader';

const HEADING = /^FAIL +(?:\|[^|]+\| +|[\w@/-]+ +)?(\S+) (?:> (.+)|\[ .* \])$/;
const END = /^(?:⎯|FAIL |Test Files |This error originated)/;

export const vitest: Parser = [
  {
    pattern: HEADING,
    read({ input }, reader) {
      // Tests that fail with one error are listed together above it.
      const headings = [input, ...reader.take((text) => text.startsWith('FAIL '), Infinity)];
      const subjects = headings.map((text) => {
        const [, file, test] = HEADING.exec(text) ?? [];
        return { file, test };
      });
      reportBlock(reader, subjects);
    },
  },
  {
    pattern: /^⎯+ (?:Unhandled Rejection|Uncaught Exception|Unhandled Error|Startup Error) ⎯/,
    read: (_, reader) => reportBlock(reader, [{}]),
  },
  {
    pattern: /^std(?:out|err) \| \S/,
    read(_, reader) {
      reader.take((text) => !/^(?:[✓❯×↓⎯]|Test Files |FAIL |std(?:out|err) \| )/.test(text), 200);
    },
  },
  ignore(/^⎯/),
  error(/^(?:No test files found, exiting with code 1|ERROR: Coverage for )/, 'test'),
];

function reportBlock(reader: Reader, subjects: { file?: string; test?: string }[]): void {
  const { message, ...thrown } = readErrorBlock(reader.take((text) => !END.test(text), 300));
  if (!message) return reader.fail('test');
  for (const { file, test } of subjects)
    reader.report({
      weight: 'error',
      category: 'test',
      ...(thrown.file ? thrown : place(file)),
      code: errorCode(message),
      test,
      message,
    });
}
