import fc from 'fast-check';
import { ordinaryLines, password, privateKey, secretTemplates, tokens } from '../../test/secrets';
import { createScrubber } from './scrubber';

const scrubber = createScrubber({ DEPLOY_TOKEN: 'from-the-environment' });
const pieces = [
  ...secretTemplates.map((template) => template.replace('%s', password)),
  ...ordinaryLines,
  ...tokens,
  ...privateKey.split('\n'),
  privateKey,
  'from-the-environment',
];
const log = fc
  .array(fc.tuple(fc.constantFrom(...pieces), fc.constantFrom('\n', '\n', '\r\n', '\r', ' ', '', '"', '=')))
  .map((parts) => parts.flat().join(''));

function streamed(text: string, size: number): string {
  const stream = scrubber.stream();
  let result = '';
  for (let start = 0; start < text.length; start += size)
    result += stream.write(text.slice(start, start + size));
  return result + stream.end();
}

test('gives the result of text() however the input is cut', () => {
  fc.assert(
    fc.property(log, fc.integer({ min: 1, max: 90 }), (text, size) => {
      expect(streamed(text, size)).toBe(scrubber.text(text));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('changes nothing the second time', () => {
  fc.assert(
    fc.property(log, (text) => {
      const once = scrubber.text(text);
      expect(scrubber.text(once)).toBe(once);
    }),
    { seed: 2, numRuns: 2000 },
  );
});

test('emits a line as soon as it is complete', () => {
  const stream = scrubber.stream();
  expect([stream.write('one\ntw'), stream.write('o'), stream.write('\n3'), stream.end()]).toEqual([
    'one\n',
    '',
    'two\n',
    '3',
  ]);
});

test('finds every secret of a very long line, wherever the cuts fall', () => {
  const line = (a: string, b: string) =>
    Array.from({ length: 9000 }, (_, index) => `${'é'.repeat(index % 7)} secret=${a} ${b} `).join('');
  for (const size of [1000, 65_536, 1e7])
    expect(streamed(line(password, tokens[0] ?? ''), size) === line('[REDACTED]', '[REDACTED]')).toBe(true);
});

test('holds back a bounded part of a line that never ends', () => {
  const stream = scrubber.stream();
  let held = 0;
  for (let count = 0; count < 100; count++) {
    held += 10_000 - stream.write('x'.repeat(10_000)).length;
    expect(held).toBeLessThanOrEqual(65_536);
  }
});

test('drops all of a secret that is longer than its window', () => {
  expect(streamed(`TOKEN=${'a1'.repeat(200_000)} done`, 5000)).toBe('TOKEN=[REDACTED] done');
});
