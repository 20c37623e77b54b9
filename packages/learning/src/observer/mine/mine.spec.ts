import { randomFrom } from '../../../../../tools/testing/random';
import { commands, edited, observed, ran, said, times } from '../../../test/habits';
import { companions } from './companions';
import { factOf } from './facts';
import { preferences } from './preferences';
import { sequences } from './sequences';

const round = (index) => [
  ran('npm run gen'),
  ran('ls'),
  ran('npm test 2>&1 | tail -5'),
  ran(`git commit -m "Step ${index}"`),
];
const HABITS = {
  sequence: [round, { action: expect.stringContaining('npm run gen\nnpm test\ngit commit -m "<message>"') }],
  preference: [
    (index) => [ran(`npm install p${index}`, { exitCode: 1 }), ran(`pnpm add p${index}`)],
    { action: 'Use `pnpm`, not `npm`.' },
  ],
  companions: [
    (index) => [edited('schema.ts'), edited(`other-${index}.ts`), edited('schema.md'), ran(`check-${index}`)],
    { trigger: 'when editing `schema.md` or `schema.ts`' },
  ],
  correction: [
    (index) => [
      said(
        ['No, use dayjs instead of moment.', "don't use moment, use dayjs", 'I said dayjs, not moment!'][
          index % 3
        ],
      ),
    ],
    { trigger: 'when the work concerns: dayjs, moment' },
  ],
};

test.each(Object.entries(HABITS))(
  'a %s is found at its third sighting, and each is counted once',
  async (kind, [make, expected]) => {
    const { log, analyse, instincts } = observed({ 'schema.ts': '' });
    const found = [];
    for (let index = 0; index < 11; index++) {
      log([...make(index), ...commands(2, `filler${index}`), edited(`lone-${index}.ts`), said('Go on.')]);
      await analyse();
      found.push(
        instincts()
          .map(({ confidence }) => confidence)
          .join(),
      );
    }
    expect(found).toEqual(['', '', ...times(3, () => '0.5'), ...times(5, () => '0.7'), '0.85']);
    expect(instincts()).toMatchObject([
      { ...expected, fields: { kind, sightings: '11' }, scope: 'workspace' },
    ]);
  },
);

test('a round that is repeated with nothing in between is one sequence', async () => {
  const { log, analyse, instincts } = observed();
  log(times(6, round));
  await analyse();
  expect(instincts()).toMatchObject([{ trigger: 'when running `npm run gen`', fields: { sightings: '6' } }]);
});

test("sessions that run at once do not mix, and Nx's order of tasks is no habit", async () => {
  const { log, analyse, instincts } = observed();
  log(times(9, () => ['a', 'b', 'c'].map((name) => ran(`make ${name}`, { session: name }))));
  log(times(9, () => ['a', 'b', 'c'].map((name) => ran(`nx run ${name}:test`, { source: 'nx' }))));
  await analyse();
  expect(instincts()).toEqual([]);
});

test('a habit that is seen in one package belongs to that project, until it is seen in another', async () => {
  const { box, log, analyse, instincts } = observed({ 'cart/project.json': '{"name":"cart"}' });
  log(times(3, () => said('Never use default exports')).map((one) => ({ ...one, cwd: box.path('cart') })));
  await analyse();
  expect(instincts()).toMatchObject([{ scope: 'project', fields: { project: 'cart' } }]);
  log([said('never use default exports!')]);
  await analyse();
  expect(instincts()).toMatchObject([{ scope: 'workspace' }]);
});

test('a correction is not its opposite, which lowers it; questions and mere complaints are none', async () => {
  const { log, analyse, instincts } = observed();
  log(
    times(3, () => [
      said('Always use semicolons'),
      said("No, that's wrong, try again"),
      said('Should we never mock?'),
    ]),
  );
  await analyse();
  log(times(3, () => said('Never use semicolons')));
  await analyse();
  expect(instincts().map(({ title, confidence }) => [title, confidence])).toEqual([
    ['Never use semicolons', 0.5],
    ['Always use semicolons', 0.4],
  ]);
});

test.each([
  [8, 100],
  [30, 100],
  [200, 10],
])('a log of %i rounds has each habit, and in %i shuffles of it there is none', (rounds, shuffles) => {
  const events = times(rounds, (index) => [
    ...['sequence', 'preference', 'companions'].flatMap((kind) => HABITS[kind][0](index % 5)),
    ...times(index % 3, () => ran('npx tsc')),
    edited(`lone-${index % 7}.ts`),
    said('Go on.'),
  ]).map((event) =>
    event.command?.startsWith('npm install')
      ? { ...event, command: event.command.replace('npm', 'yarn') }
      : event,
  );
  const kindsIn = (log) => {
    const facts = log.map((event, at) => factOf({ at, source: 'x', root: '/', cwd: '/', ...event }, at));
    return [sequences, preferences, companions].flatMap((miner) => miner(facts)).map(({ kind }) => kind);
  };
  expect(new Set(kindsIn(events))).toEqual(new Set(['sequence', 'preference', 'companions']));
  const random = randomFrom(rounds);
  const shuffled = () =>
    events
      .map((event) => [random(), event])
      .sort(([a], [b]) => a - b)
      .map(([, event]) => event);
  expect(times(shuffles, () => kindsIn(shuffled()))).toEqual([]);
});
