import { isBenchmark } from './benchmark-file';

test.each(['ts', 'mts', 'js', 'mjs'])('a .bench.%s that imports ours is a benchmark', (extension) =>
  expect(isBenchmark(`sum.bench.${extension}`, () => 'import {} from "nx-knack/bench";')).toBe(true),
);

test("one of Vitest's is not", () =>
  expect(isBenchmark('sum.bench.ts', () => "import { bench } from 'vitest';")).toBe(false));

test('a file of another name is not even read', () => {
  const read = jest.fn();
  isBenchmark('bench.ts', read);
  expect(read).not.toHaveBeenCalled();
});
