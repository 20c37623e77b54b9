import { errorCode, place, readErrorBlock } from '../output/places';
import { error, ignore, type Parser, type Reader } from '../output/reader';

const END = /^(?:⎯|FAIL |Test Files |This error originated)/;

export const vitest: Parser = [
  {
    pattern: /^FAIL +(?:\|\S+\| +|[\w@/-]+ +)?(\S+) (?:> (.+)|\[ .* \])$/,
    read([, file, test], reader) {
      // Tests that fail with one error are listed together above it.
      reader.take((text) => text.startsWith('FAIL '));
      reportBlock(reader, file, test);
    },
  },
  {
    pattern: /^⎯+ (?:Unhandled Rejection|Uncaught Exception|Unhandled Error|Startup Error) ⎯/,
    read: (_, reader) => reportBlock(reader),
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

function reportBlock(reader: Reader, file?: string, test?: string): void {
  const { message, ...thrown } = readErrorBlock(reader.take((text) => !END.test(text), 300));
  if (!message) return reader.fail('test');
  reader.report({
    weight: 'error',
    category: 'test',
    ...(thrown.file ? thrown : place(file)),
    code: errorCode(message),
    test,
    message,
  });
}
