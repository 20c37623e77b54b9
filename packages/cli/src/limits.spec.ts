import { KNACK, Sandbox } from '../../../tools/testing/sandbox';

const laughs = ['a0: &a0 [x, x, x, x, x, x, x, x, x]'];
for (let n = 1; n < 12; n++)
  laughs.push(
    `a${n}: &a${n} [${Array(9)
      .fill(`*a${n - 1}`)
      .join(', ')}]`,
  );
const nesting = Object.fromEntries(
  Array.from({ length: 10 }, (_, n) => [
    `flow${n || ''}.yaml`,
    `tasks: [{ id: a, workflow: ./flow${n + 1}.yaml }]`,
  ]),
);
const fanning = Object.fromEntries(
  Array.from({ length: 7 }, (_, n) => [
    `flow${n || ''}.yaml`,
    JSON.stringify({
      tasks: Array.from({ length: 40 }, (_, id) => ({
        id: `t${id}`,
        ...(n < 6 ? { workflow: `./flow${n + 1}.yaml` } : { run: ':' }),
      })),
    }),
  ]),
);
const sparse = (file) => `truncate -s 8G ${file}`;

test.each([
  ['a workflow of 8 GB', {}, sparse('flow.yaml'), 'run flow.yaml', 'past the limit of 1 MB'],
  [
    'a configuration of 8 GB',
    { '.knack/config.json': '' },
    sparse('.knack/config.json'),
    'compare',
    'past the limit of 1 MB',
  ],
  ['a patch of 8 GB', {}, sparse('p.json'), 'apply p.json', 'larger than any patch'],
  ['instincts of 8 GB', {}, sparse('i.md'), 'instincts import i.md', /past the limit|larger than/],
  [
    'aliases that expand to billions',
    { 'flow.yaml': laughs.join('\n') },
    ':',
    'run flow.yaml',
    'expand past 1000',
  ],
  [
    'brackets 400,000 deep',
    { 'flow.yaml': `tasks: ${'['.repeat(400_000)}` },
    ':',
    'run flow.yaml',
    'flow.yaml:1: ',
  ],
  ['JSON 400,000 deep', { 'flow.json': '['.repeat(400_000) }, ':', 'run flow.json', 'flow.json:1: '],
  [
    '5,001 tasks',
    {
      'flow.json': JSON.stringify({
        tasks: Array.from({ length: 5001 }, (_, n) => ({ id: `t${n}`, run: ':' })),
      }),
    },
    ':',
    'run flow.json',
    '5000',
  ],
  ['workflows nested ten deep', nesting, ':', 'run flow.yaml', /8 deep/],
  ['nested workflows with billions of tasks in all', fanning, ':', 'run flow.yaml', /5,?000/],
  [
    'a tree of 8 GB',
    { 'flow.yaml': 'tasks: [{ id: a, run: ":" }]' },
    sparse('big'),
    'run flow.yaml',
    'pass the limit of 4096 MB',
  ],
])('%s: refused within a heap of 128 MB', (_, files, prepare, command, words) => {
  const box = new Sandbox(files);
  box.sh(prepare);
  const { status, stderr } = box.run('timeout', [
    '60',
    process.execPath,
    '--max-old-space-size=128',
    KNACK,
    ...command.split(' '),
  ]);
  expect([[1, 2].includes(status), stderr.slice(0, 1000)]).toEqual([true, expect.stringMatching(words)]);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('half a gigabyte of output streams to disk in bounded memory', () => {
  const box = new Sandbox();
  const tasks = [
    { id: 'a', run: 'yes "an ordinary line of a build log, of the usual length" | head -c 500000000' },
    { id: 'b', uses: './peak.mjs' },
  ];
  box.write({ '../peak.mjs': 'export default { execute() {} };' });
  const [flood, after] = box.json('run', box.workflow({ tasks })).tasks;
  expect(Number(box.sh(`wc -c < ${flood.logFile}`))).toBeGreaterThan(5e8);
  expect(after.metrics.peakMemoryBytes).toBeLessThan(300e6);
}, 180_000);
