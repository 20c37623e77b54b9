import { randomFrom } from '../../../../tools/testing/random';
import { savingsOf } from '../history/savings';
import { adviceFrom } from './advise';

/** A sound workflow whose times vary by a third, with whatever `plant` changes in each run. */
function history(length, plant = () => {}, seed = 1) {
  const draw = randomFrom(seed * 7919);
  return Array.from({ length }, (_, n) => {
    const task = (id, ms, needs) => ({
      ...{ id, label: id, type: 'run', status: 'succeeded', needs, attempts: 1, timeoutMs: 60_000 },
      ms: ms * Math.exp((draw() + draw() + draw() - 1.5) * 0.4),
    });
    const tasks = [task('build', 9000, []), task('test', 6000, ['build'])];
    const cache = n % 3 ? 'miss' : 'hit';
    const part = {
      id: 'lib:flow',
      status: 'succeeded',
      cache,
      start: `tree ${n}`,
      ms: 15_000,
      agents: [],
      files: 1,
      tasks,
    };
    plant(part, n);
    return { parts: [part] };
  });
}

const byAgent = (fails) => (part, n) =>
  Object.assign(
    part,
    n % 2
      ? { agents: ['dear'], usd: 1 }
      : { agents: ['cheap'], usd: 0.1, status: fails(n) ? 'rolled-back' : 'succeeded' },
  );

const PLANTED = [
  [
    'flaky',
    'lib:flow, test',
    '4 passed only when repeated',
    ({ tasks }, n) => n % 10 === 0 && (tasks[1].attempts = 2),
  ],
  [
    'flaky',
    'lib:flow, test',
    '2 failed on a tree',
    (part, n) =>
      n < 4 && Object.assign(part, { start: 'same' }) && n % 2 && (part.tasks[1].status = 'failed'),
  ],
  ['shift', 'lib:flow, build', 'over the 15 since', ({ tasks }, n) => n >= 25 && (tasks[0].ms *= 2)],
  [
    'parallel',
    'lib:flow',
    'The critical path is build',
    ({ tasks }) => tasks.forEach((task) => (task.inert = true)),
  ],
  ['cache', 'lib:flow', 'All 40 runs were misses', (part) => (part.cache = 'miss')],
  ['timeout', 'lib:flow, test', 'It is 60 min', ({ tasks }) => (tasks[1].timeoutMs = 3_600_000)],
  [
    'timeout',
    'lib:flow, test',
    '4 ran out of time',
    ({ tasks }, n) =>
      Object.assign(tasks[1], { timeoutMs: 9000 }, n % 10 === 0 && { status: 'failed', timedOut: true }),
  ],
  ['agent', 'lib:flow', 'cheap succeeded in 100% of 20', byAgent(() => false)],
];

test.each(PLANTED)('it finds only the planted pattern %s in %s: %s', (kind, subject, words, plant) => {
  expect(adviceFrom(history(40, plant))).toMatchObject([
    { kind, subject, evidence: expect.stringContaining(words) },
  ]);
  expect(adviceFrom(history(7, plant))).toEqual([]);
});

test('it says nothing of 200 histories with no pattern', () => {
  const seeds = Array.from({ length: 200 }, (_, n) => n + 1);
  expect(seeds.flatMap((seed) => adviceFrom(history(10 + (seed % 40), undefined, seed)))).toEqual([]);
});

test('an agent that is cheaper and worse is not advised', () => {
  expect(
    adviceFrom(
      history(
        40,
        byAgent((n) => n % 6 === 0),
      ),
    ),
  ).toEqual([]);
});

test("a hit saves its target's usual work, and a replay an agent's usual repair", () => {
  const runs = history(3, (part, n) => {
    Object.assign(part, { agents: n === 1 ? ['a'] : [], saved: n === 0 ? { ms: 5, usd: 0.5 } : undefined });
    if (n > 0)
      part.tasks = [
        { outcome: 'fixed', ...(n === 1 ? { ms: 8000, usd: 0.25 } : { ms: 1000, replayed: true }) },
      ];
  });
  expect(savingsOf(runs)).toEqual({
    cache: { count: 1, ms: 15_000, cost: { usd: 0.5, isWhole: true } },
    replays: { count: 1, ms: 7000, cost: { usd: 0.25, isWhole: true } },
  });
});
