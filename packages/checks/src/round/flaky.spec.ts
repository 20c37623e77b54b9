import { startChanceRecord } from './flaky';

test.each([
  ['TypeError: expect(...).toBeCalled is not a function', ['a.spec.js', 'b.spec.js'], 2],
  ['TypeError: expect(...).toBeCalled is not a function', ['a.spec.js', 'a.spec.js'], 0],
  ['Error: connect ECONNREFUSED', ['a.spec.js', 'b.spec.js'], 0],
])('of %j in %j, %i need no second run', (message, paths, confirmed) => {
  const errors = paths.map((path, index) => ({ id: String(index), path, message }));
  expect(startChanceRecord(errors).confirmed).toHaveLength(confirmed);
});
