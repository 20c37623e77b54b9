import fc from 'fast-check';
import { plainText } from './plain-text';

test.each([
  ['colours', '\x1b[1;31merror\x1b[0m: no', 'error: no'],
  ['hyperlinks', '\x1b]8;;https://example.com\x1b\\a.ts\x1b]8;;\x07', 'a.ts'],
  ['a clipboard write that never ends', 'a\x1b]52;c;ZXZpbA==\nb', 'a\nb'],
  ['CRLF', 'a\r\nb\r\r\n', 'a\nb\n'],
  ['progress bars', '10%\r50%\r100%\ndone', '100%\ndone'],
  ['a progress bar that was erased', '99%\r\x1b[K\ndone', '\ndone'],
  ['a spinner redrawn by the cursor', '⠙\x1b[1G\x1b[0Kerror', 'error'],
  ['bells, nulls and overrides', 'a\x07\x00\u202eb\tc', 'ab\tc'],
  ['a sequence that is cut off', 'a\x1b[3', 'a'],
])('resolves %s', (_, text, expected) => {
  expect(plainText(text)).toBe(expected);
});

test('leaves no control character, and nothing for a second pass', () => {
  const unit = fc.constantFrom(...'\x1b\x1b[]\\;1mGP\x07\x9b\x9d\r\n\t\b a');
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 40 }), (text) => {
      const plain = plainText(text);
      expect(plain.replace(/[\n\t]/g, '')).not.toMatch(/\p{Cc}/u);
      expect(plainText(plain)).toBe(plain);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
