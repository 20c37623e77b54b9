import { InputError, refuseProblems, suggest } from './problems';

describe('a suggestion', () => {
  test.each([
    ['a missing letter', 'lnt', 'lint'],
    ['swapped letters', 'lnit', 'lint'],
    ['capitals', 'LINT', 'lint'],
    ['another way of joining words', 'default_agent', 'defaultAgent'],
  ])('mends %s', (_, given, meant) =>
    expect(suggest(given, ['test', 'lint', 'defaultAgent'])).toBe(` Did you mean "${meant}"?`),
  );

  test('lists the names if none is close', () =>
    expect(suggest('deploy', ['lint', 'test'])).toBe(' Choose from: lint, test.'));

  test('cuts a long list short', () => {
    const names = Array.from({ length: 30 }, (_, index) => `name${index}`);
    expect(suggest('deploy', names)).toMatch(/name23, \.\.\.$/);
  });

  test('is empty if no name is known', () => expect(suggest('lint', [])).toBe(''));
});

describe('problems', () => {
  const file = { name: 'a.yaml', lineOf: ([line]) => line };
  const atLines = (lines) => lines.map((line) => ({ path: [line], message: 'wrong.' }));

  test('that do not exist refuse nothing', () => expect(() => refuseProblems(file, [])).not.toThrow());

  test('are told in the order of the file', () =>
    expect(() => refuseProblems(file, atLines([10, 9]))).toThrow(
      new InputError('a.yaml:9: wrong.\na.yaml:10: wrong.'),
    ));

  test('past the twelfth are only counted', () =>
    expect(() => refuseProblems(file, atLines(Array(15).fill(1)))).toThrow(
      /\na.yaml: and 3 more problems\.$/,
    ));
});
