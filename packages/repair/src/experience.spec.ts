import { pauseAt } from '../../../tools/testing/sandbox';
import { promptOf, scripted, withAgents } from '../test/agents';

const FILES = {
  'one/main.js': "const name = ' a ';\nconsole.log(name.trimm());\n",
  'two/main.js':
    "// Another project.\nconst name = process.cwd();\nif (name) {\n  console.log('at', name.trimm().length);\n}\n",
};
const MEND = 'sed -i s/trimm/trim/ main.js';
const exec = (box, folder, ...flags) => box.knackIn(folder, 'exec', ...flags, '--', 'node main.js').stdout;
const flow = (box, more = {}) =>
  box.workflow({ tasks: [{ id: 'repair', fix: { run: 'node main.js' }, attempts: 1 }], ...more });
const repair = (box, folder, ...flags) =>
  JSON.parse(box.knackIn(folder, 'run', flow(box), '--json', ...flags).stdout);

function taught(agents = {}, files = {}) {
  const box = withAgents(agents, { ...FILES, ...files });
  exec(box, 'one');
  box.sh(`cd one; ${MEND}`);
  exec(box, 'one');
  return box;
}

test('what a person fixed under exec is shown, and replayed in another project with no agent', () => {
  const box = taught(scripted('a', 'true'));
  expect([exec(box, 'two'), exec(box, 'two', '--no-instincts')]).toEqual([
    expect.stringContaining('+console.log(name.trim());'),
    expect.not.stringContaining('before'),
  ]);
  expect(repair(box, 'two', '--no-instincts').status).toBe('rolled-back');
  expect(promptOf(box, 'a-1')).not.toContain('trim()');
  expect(repair(box, 'two').tasks[0].outputs.by).toContain('the known fix');
  expect([box.read('two/main.js'), box.marks('calls')]).toEqual([
    FILES['two/main.js'].replace('trimm', 'trim'),
    ['a'],
  ]);
  expect(box.json('instincts', 'list')).toMatchObject([{ shown: 1, helped: 1, harmed: 0 }]);
});

test('a replay that does not help is undone, goes to the agent as evidence, and retires', () => {
  const box = taught(scripted('a', 'true'), { 'two/main.js': 'const name = 1;\nname.trimm();\n' });
  for (let round = 0; round < 4; round++) repair(box, 'two');
  expect([box.sh('git status --porcelain'), promptOf(box, 'a-1')]).toEqual([
    ' M one/main.js\n',
    expect.stringContaining('past evidence'),
  ]);
  expect(box.json('instincts', 'list')).toMatchObject([{ harmed: 3, status: 'retired' }]);
});

test.each([{}, { isolation: 'worktree' }])("an agent's repair teaches only once it is kept: %j", (how) => {
  const box = withAgents(scripted('a', MEND), FILES);
  box.knackIn('one', 'run', flow(box, { ...how, verify: [{ run: 'grep -q trimm main.js' }] }));
  expect([box.marks('calls'), box.json('instincts', 'list')]).toEqual([['a'], []]);
  box.knackIn('one', 'run', flow(box, how));
  expect([repair(box, 'two').status, box.marks('calls').length]).toEqual(['succeeded', 2]);
});

test('a command is replayed only once it is approved', () => {
  const box = withAgents(
    {},
    { '.gitignore': 'out\n', 'one/main.js': "require('node:fs').readdirSync('out');\n" },
  );
  exec(box, 'one');
  box.knackIn('one', 'exec', '--', 'mkdir out');
  exec(box, 'one');
  box.sh('rmdir one/out');
  expect(repair(box, 'one').status).toBe('rolled-back');
  const [{ id }] = box.json('instincts', 'list');
  expect(box.knack('instincts', 'approve', id).stdout).toContain('mkdir out');
  expect([repair(box, 'one').status, box.has(`.knack/instincts/${id}.md`)]).toEqual(['succeeded', true]);
});

test.each([
  ['weakens a check', '--- a/one/main.js\n+++ b/one/main.js\n@@\n-trimm\n+trim\n@@\n+// @ts-nocheck'],
  ['writes to .git', '--- /dev/null\n+++ b/.git/hooks/pre-commit\n@@\n+boom'],
  ['leaves the tree', '--- /dev/null\n+++ b/../out/marks\n@@\n+boom'],
])('an instinct that %s is not replayed', (_, diff) => {
  const box = taught();
  const [{ file }] = box.json('instincts', 'list');
  const path = file.slice(box.root.length);
  box.write({ [path]: box.read(path).replace(/```diff[^]*```/, `\`\`\`diff\n${diff}\n\`\`\``) });
  expect([repair(box, 'two').status, box.has('.git/hooks/pre-commit'), box.marks()]).toEqual([
    'rolled-back',
    false,
    [],
  ]);
});

test('nothing is learned while a run holds the tree', async () => {
  const box = withAgents({}, FILES);
  const run = box.start(['run', box.workflow({ tasks: [{ id: 'a', run: pauseAt('paused') }] })]);
  await box.marked('paused');
  exec(box, 'one');
  box.sh(`cd one; ${MEND}`);
  exec(box, 'one');
  box.go();
  await run.closed;
  expect(box.json('fixes')).toEqual([]);
});

test('a file that is no instinct is named, and the others are listed', () => {
  const box = taught({}, { '.knack/instincts/bad.md': 'Just words.' });
  expect(box.knack('instincts', 'list')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('30%  workspace, local'),
    stderr: expect.stringContaining('bad.md:1'),
  });
  expect(box.knack('instincts', 'show', 'nothing').status).toBe(2);
});
