import { Sandbox } from '../../../../tools/testing/sandbox';

const FILES = {
  'index.js': 'export const a = 1;\n',
  'package.json': '{ "dependencies": { "moment": "2" } }\n',
};

async function start(tasks, limits = {}, files = {}) {
  const box = Sandbox.repository({
    ...FILES,
    ...files,
    '.knack/config.json': JSON.stringify({ decisions: { limits } }),
  });
  const flow = box.workflow({
    name: 'tidy',
    description: 'Drop <b>moment</b>.',
    tasks,
    verify: [{ run: 'true' }],
  });
  return { box, flow, ...(await box.call('run', flow)) };
}

test('a complex task waits with a draft, which approval records and a rollback takes back', async () => {
  const { box, status, stdout } = await start([
    { id: 'swap', run: 'sed -i s/moment/dayjs/ package.json', complex: true },
  ]);
  expect([status, box.sh('git status --porcelain')]).toEqual([3, '']);
  const draft = /Its draft is (\S+)/.exec(stdout)[1];
  box.write({ [draft]: `${box.read(draft)}\nMy words.\n` });
  expect((await box.call('approve')).status).toBe(0);
  expect(box.read('docs/adr/0001-tidy.md')).toMatch(
    /^---\nstatus: accepted[^]*Drop \\<b>moment[^]*Task "swap" is marked complex[^]*gains dayjs@2[^]*- true: succeeded[^]*swap: succeeded[^]*My words/,
  );
  expect([(await box.call('rollback')).status, box.has('docs'), box.sh('git status --porcelain')]).toEqual([
    0,
    false,
    '',
  ]);
});

test("two that wait at once each take the next of the repository's own numbers", async () => {
  const tasks = [{ id: 'a', adr: 'Use ../UTC' }];
  const { box, flow } = await start(tasks, {}, { 'doc/adr/ADR-041_old.md': '' });
  await box.call('run', flow);
  expect([(await box.call('approve')).status, (await box.call('approve')).status]).toEqual([0, 0]);
  expect(box.sh('ls doc/adr')).toBe('ADR-041_old.md\nADR-042_use-utc.md\nADR-043_use-utc.md\n');
});

test.each([
  ['touch b c', { files: 1 }, 'it changes 2 files, past the limit of 1'],
  ['echo "export function b() {}" >> index.js', { publicApi: true }, 'it changes a public API'],
  ['sed -i s/2/3/ package.json', { dependencies: true }, 'it changes dependencies'],
  [
    'sed -i s/1/2/ index.js; sed -i s/}$/,\\"x\\":1}/ package.json',
    { files: 2, publicApi: true, dependencies: true },
    'Changed 2 files',
  ],
])('`%s` with the limits %j: %s', async (run, limits, words) => {
  const { status, stdout } = await start([{ id: 'a', run }], limits);
  expect([status, stdout]).toEqual([words.startsWith('it') ? 3 : 0, expect.stringContaining(words)]);
});
