import { Sandbox } from '../../../tools/testing/sandbox';

const FILES = {
  'index.js': 'export const a = 1;\n',
  'package.json': '{ "dependencies": { "moment": "2" } }\n',
};

function start(tasks, limits = {}, files = {}) {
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
  return { box, flow, ...box.knack('run', flow) };
}

test('a complex task waits with a draft, which approval records and a rollback takes back', () => {
  const { box, status, stdout } = start([
    { id: 'swap', run: 'sed -i s/moment/dayjs/ package.json', complex: true },
  ]);
  expect([status, box.sh('git status --porcelain')]).toEqual([3, '']);
  const draft = /Its draft is (\S+)/.exec(stdout)[1];
  box.write({ [draft]: `${box.read(draft)}\nMy words.\n` });
  expect(box.knack('approve').status).toBe(0);
  expect(box.read('docs/adr/0001-tidy.md')).toMatch(
    /^---\nstatus: accepted[^]*Drop \\<b>moment[^]*Task "swap" is marked complex[^]*gains dayjs@2[^]*- true: succeeded[^]*swap: succeeded[^]*My words/,
  );
  expect([box.knack('rollback').status, box.has('docs'), box.sh('git status --porcelain')]).toEqual([
    0,
    false,
    '',
  ]);
});

test("two that wait at once each take the next of the repository's own numbers", () => {
  const tasks = [{ id: 'a', adr: 'Use ../UTC' }];
  const { box, flow } = start(tasks, {}, { 'doc/adr/ADR-041_old.md': '' });
  box.knack('run', flow);
  expect([box.knack('approve').status, box.knack('approve').status]).toEqual([0, 0]);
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
])('`%s` with the limits %j: %s', (run, limits, words) => {
  const { status, stdout } = start([{ id: 'a', run }], limits);
  expect([status, stdout]).toEqual([words.startsWith('it') ? 3 : 0, expect.stringContaining(words)]);
});
