import { loadScenarios } from './scenario';
import { standingsOf } from './standings';

test('the battery has 20 or more scenarios, of each kind, and no judge among the files that an agent is given', () => {
  const all = loadScenarios('/nowhere');
  expect([all.length >= 20, [...new Set(all.map(({ kind }) => kind))].sort()]).toEqual([
    true,
    ['answer', 'edit', 'repair'],
  ]);
  expect(
    all.filter(({ files, judge }) => Object.keys(judge?.files ?? {}).some((path) => path in files)),
  ).toEqual([]);
});

function standings(solves) {
  const trials = Object.entries(solves).flatMap(([agent, solved]) =>
    Array.from({ length: 60 }, (_, n) => {
      const [scenario, repeat] = [n % 20, Math.floor(n / 20)];
      return {
        agent,
        arm: 'without',
        scenario: `s${scenario}`,
        repeat,
        solved: solved(scenario, repeat),
        ms: n,
        turns: 1,
        tokens: 10,
      };
    }),
  );
  return standingsOf({ at: 0, trials });
}

test('repeats do not narrow the interval, and a gap on few scenarios is within noise', () => {
  const result = standings({ a: (n) => n < 13, b: (n) => n < 10, c: (n, repeat) => n < 4 && repeat === 0 });
  expect(result.standings).toMatchObject([
    { name: 'a', solved: 39, consistency: 1, tokens: 10, usd: undefined },
    { name: 'b', interval: [expect.closeTo(0.299), expect.closeTo(0.701)] },
    { name: 'c', consistency: 0.8 },
  ]);
  expect(result.differences).toMatchObject([
    { better: 'a', worse: 'b', p: 0.25, withinNoise: true },
    { better: 'a', worse: 'c', p: 2 ** -12, withinNoise: false },
    { better: 'b', worse: 'c', withinNoise: false },
  ]);
});
