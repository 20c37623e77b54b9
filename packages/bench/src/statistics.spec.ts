import { randomFrom } from '../../../tools/testing/random';
import { changeOf, isUnclear } from './results';
import { centreOf, exponentOf, shiftOf, signFlipP, wilson } from './statistics';

const draw = randomFrom(12345);
/** One value in ten is far off, as when another program takes the core. */
const noisy = (centre) =>
  Array.from({ length: 10 }, () => centre + (draw() - 0.5) * (draw() < 0.1 ? 2 : 0.1));
const shareOf = (holds) => Array.from({ length: 1000 }, holds).filter(Boolean).length / 1000;

test.each([
  ['paired', (shift) => centreOf(noisy(shift))],
  ['unpaired', (shift) => shiftOf(noisy(0), noisy(shift))],
])('the %s interval holds the truth at least 95 times in 100, outliers and all', (_, estimate) => {
  const holds = ({ interval: [low, high] }) => low <= 0.2 && high >= 0.2;
  expect(shareOf(() => holds(estimate(0.2)))).toBeGreaterThan(0.94);
  expect(shareOf(() => changeOf(estimate(0), 0.1).verdict !== 'same')).toBeLessThan(0.01);
  expect(shareOf(() => changeOf(estimate(0.2), 0.1).verdict === 'slower')).toBeGreaterThan(0.7);
});

test.each([
  [0.3, [0.2, 0.4], 'slower'],
  [0.3, [-0.1, 0.7], 'same'],
  [0.05, [0.04, 0.06], 'same'],
  [-0.3, [-0.4, -0.2], 'faster'],
])('a shift of %d within %j is %s', (value, interval, verdict) => {
  expect(changeOf({ value, interval }, 0.1).verdict).toBe(verdict);
});

test.each([
  [0.98, 1.02, false],
  [1.18, 1.22, false],
  [0.7, 0.8, false],
  [0.95, 1.4, true],
  [0.8, 1, true],
])('rounds that take from %d to %d times as long call for more: %s', (least, most, more) => {
  const now = Array.from({ length: 10 }, (_, round) => [least + ((most - least) * round) / 9]);
  expect(isUnclear({ turns: [now, now.map(() => [1])] }, 0.1)).toBe(more);
});

test('known values', () => {
  expect(exponentOf([10, 100, 1000].map((size) => [size, 3 * size ** 2]))).toBeCloseTo(2);
  expect(wilson(0, 10)).toEqual([expect.closeTo(0), expect.closeTo(0.2775, 3)]);
  expect([signFlipP([1, 1, 1, 1, 1, 1]), signFlipP([1, -1]), signFlipP([])]).toEqual([1 / 32, 1, 1]);
});
