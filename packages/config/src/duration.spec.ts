import { duration, milliseconds } from './duration';
import { validate } from './validate';

test.each([
  ['500ms', 500],
  ['0s', 0],
  ['1.5s', 1500],
  ['5 m', 300_000],
  ['1h30m', 5_400_000],
  ['1m 30s', 90_000],
  ['596h', 2_145_600_000],
])('%s is %d ms', (text, expected) => expect(milliseconds(duration.parse(text))).toBe(expected));

test.each([30, '30', '', '-1s', '1,5s', '2d', '5 minutes', 's'])('%j is refused with examples', (given) =>
  expect(validate(duration, given).problems).toMatchObject([
    { message: expect.stringContaining('as in 500ms, 30s, 5m or 1h30m') },
  ]),
);

test('a time that no timer can wait for is refused', () =>
  expect(validate(duration, '597h').problems[0].message).toContain('the longest duration is 596h'));
