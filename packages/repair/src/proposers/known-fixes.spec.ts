import { promptOf, scripted, withAgents } from '../../../../tools/testing/agents';
import { pauseAt } from '../../../../tools/testing/sandbox';

const FILES = {
  'one/main.js': "const name = ' a ';\nconsole.log(name.trimm());\n",
  'two/main.js':
    "// Another project.\nconst name = process.cwd();\nif (name) {\n  console.log('at', name.trimm().length);\n}\n",
};
const MEND = 'sed -i s/trimm/trim/ main.js';
const exec = async (box, folder, ...flags) =>
  (await box.callIn(folder, 'exec', ...flags, '--', 'node main.js')).stdout;
const flow = (box, more = {}) =>
  box.workflow({ tasks: [{ id: 'repair', fix: { run: 'node main.js' }, attempts: 1 }], ...more });
const repair = async (box, folder, ...flags) =>
  JSON.parse((await box.callIn(folder, 'run', flow(box), '--json', ...flags)).stdout);

async function taught(agents = {}, files = {}) {
  const box = withAgents(agents, { ...FILES, ...files });
  await exec(box, 'one');
  box.sh(`cd one; ${MEND}`);
  await exec(box, 'one');
  return box;
}

test('what a person fixed under exec is shown, and replayed in another project with no agent', async () => {
  const box = await taught(scripted('a', 'true'));
  expect([await exec(box, 'two'), await exec(box, 'two', '--no-instincts')]).toEqual([
    expect.stringContaining('+console.log(name.trim());'),
    expect.not.stringContaining('before'),
  ]);
  expect((await repair(box, 'two', '--no-instincts')).status).toBe('rolled-back');
  expect(promptOf(box, 'a-1')).not.toContain('trim()');
  expect((await repair(box, 'two')).tasks[0].outputs.by).toContain('the known fix');
  expect([box.read('two/main.js'), box.marks('calls')]).toEqual([
    FILES['two/main.js'].replace('trimm', 'trim'),
    ['a'],
  ]);
  expect(await box.callJson('instincts', 'list')).toMatchObject([{ shown: 1, helped: 1, harmed: 0 }]);
});

test('a rule that does not help is undone, goes to the agent as evidence, and is not tried there again', async () => {
  const box = await taught(scripted('a', 'true'), { 'two/main.js': 'const name = 1;\nname.trimm();\n' });
  await repair(box, 'two');
  await repair(box, 'two');
  expect([box.sh('git status --porcelain'), promptOf(box, 'a-1')]).toEqual([
    ' M one/main.js\n',
    expect.stringContaining('past evidence'),
  ]);
  expect(await box.callJson('instincts', 'list')).toMatchObject([{ harmed: 1, status: 'active' }]);
});

test('in a language with no parser, a replay that keeps failing retires', async () => {
  const check =
    'grep -n trimm main.rb | sed "s/^\\([0-9]*\\).*/main.rb:\\1: error: undefined method trimm/" | grep . && exit 1; test ! -e bad';
  const line = 'puts name.trimm\n';
  const box = withAgents(scripted('a', 'true'), {
    'one/main.rb': line,
    'two/main.rb': line,
    'two/bad': '',
    'check.sh': check,
  });
  await box.callIn('one', 'exec', '--', 'sh ../check.sh');
  box.sh('sed -i s/trimm/strip/ one/main.rb');
  await box.callIn('one', 'exec', '--', 'sh ../check.sh');
  const file = box.workflow({ tasks: [{ id: 'repair', fix: { run: 'sh ../check.sh' }, attempts: 1 }] });
  for (let round = 0; round < 4; round++) await box.callIn('two', 'run', file);
  expect(box.read('two/main.rb')).toBe(line);
  expect(await box.callJson('instincts', 'list')).toMatchObject([{ harmed: 3, status: 'retired' }]);
});

test('a command is replayed only once it is approved', async () => {
  const box = withAgents(
    {},
    { '.gitignore': 'out\n', 'one/main.js': "require('node:fs').readdirSync('out');\n" },
  );
  await exec(box, 'one');
  await box.callIn('one', 'exec', '--', 'mkdir out');
  await exec(box, 'one');
  box.sh('rmdir one/out');
  expect((await repair(box, 'one')).status).toBe('rolled-back');
  const [{ id }] = await box.callJson('instincts', 'list');
  expect((await box.call('instincts', 'approve', id)).stdout).toContain('mkdir out');
  expect([(await repair(box, 'one')).status, box.has(`.knack/instincts/${id}.md`)]).toEqual([
    'succeeded',
    true,
  ]);
});

test.each([
  ['weakens a check', '--- a/one/main.js\n+++ b/one/main.js\n@@\n-trimm\n+trim\n@@\n+// @ts-nocheck'],
  ['writes to .git', '--- /dev/null\n+++ b/.git/hooks/pre-commit\n@@\n+boom'],
  ['leaves the tree', '--- /dev/null\n+++ b/../out/marks\n@@\n+boom'],
])('an instinct that %s is not replayed', async (_, diff) => {
  const box = await taught();
  const [{ file }] = await box.callJson('instincts', 'list');
  const path = file.slice(box.root.length);
  box.write({ [path]: box.read(path).replace(/```diff[^]*```/, `\`\`\`diff\n${diff}\n\`\`\``) });
  expect([(await repair(box, 'two')).status, box.has('.git/hooks/pre-commit'), box.marks()]).toEqual([
    'rolled-back',
    false,
    [],
  ]);
});

test('nothing is learned while a run holds the tree', async () => {
  const box = withAgents({}, FILES);
  const run = box.start(['run', box.workflow({ tasks: [{ id: 'a', run: pauseAt('paused') }] })]);
  await box.marked('paused');
  await exec(box, 'one');
  box.sh(`cd one; ${MEND}`);
  await exec(box, 'one');
  box.go();
  await run.closed;
  expect(await box.callJson('fixes')).toEqual([]);
});

test('a file that is no instinct is named, and the others are listed', async () => {
  const box = await taught({}, { '.knack/instincts/bad.md': 'Just words.' });
  expect(await box.call('instincts', 'list')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('30%  workspace, local'),
    stderr: expect.stringContaining('bad.md:1'),
  });
  expect((await box.call('instincts', 'show', 'nothing')).status).toBe(2);
});
