import { formatDuration, nameSome, oneLine } from './style';

test('a line holds nothing that a terminal would act on', () => {
  expect(oneLine('a\u001b[31mb\r\nc\td')).toBe('ab c d');
  expect(oneLine('a'.repeat(20), 8)).toBe('aaaaa...');
});

test.each([
  [999.4, '999 ms'],
  [999.6, '1.0 s'],
  [59_960, '1 min 0 s'],
])('%d ms is shown as %s', (ms, shown) => {
  expect(formatDuration(ms)).toBe(shown);
});

test('a long list ends with how many more there are', () => {
  expect(nameSome([...'abcdefghij'])).toBe('a, b, c, d, e, f, g, h and 2 more');
});
