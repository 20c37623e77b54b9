import { linkSync } from 'node:fs';
import { promptOf, scripted, withAgents } from '../../../../tools/testing/agents';

const RATE = 'exports.rate = 2;\n';
const ADD_EXPORT = "echo 'exports.taxRate = 2;' >>";
const MEND = "sed -i 's/taxRate/rate/' index.js";

/** Its source uses a name that the required file lacks. */
function project(required, ...scripts) {
  return withAgents(scripted('a', ...scripts), {
    '.gitignore': 'node_modules\ngenerated\n.env\n*.md\n!README.md\n',
    'node_modules/money/package.json': { name: 'money' },
    'node_modules/money/index.js': RATE,
    'generated/api.js': RATE,
    'index.js': `require('node:assert').equal(require('${required}').taxRate, 2);\n`,
  });
}

function fix(box, more = {}) {
  const flow = { tasks: [{ id: 'repair', fix: { run: 'node index.js' }, attempts: 2 }], ...more };
  return box.call('run', box.workflow(flow));
}

describe.each([
  ['a package', 'money', 'node_modules/money/index.js'],
  ['generated code', './generated/api.js', 'generated/api.js'],
])('an edit to %s', (_, required, file) => {
  test.each(['', 'true'])('fails the run, is named and is put back; CI=%s', async (ci) => {
    const box = project(required, `${ADD_EXPORT} ${file}`);
    box.env.CI = ci;
    const { status, stdout } = await fix(box);
    expect(status).toBe(1);
    expect(stdout).toContain(`Put back ${file}`);
    expect(box.read(file)).toBe(RATE);
  });

  test('is explained to the agent, which can then mend the source', async () => {
    const box = project(required, `${ADD_EXPORT} ${file}`, MEND);
    expect((await fix(box)).status).toBe(0);
    expect(promptOf(box, 'a-2')).toContain(`${file} were put back`);
    expect(box.read(file)).toBe(RATE);
  });

  test('does not make the checks of an agent task pass', async () => {
    const box = project(required, `${ADD_EXPORT} ${file}`);
    const flow = {
      tasks: [{ id: 'ask', agent: 'Mend it.' }],
      verify: [{ run: 'node index.js', before: 'any' }],
    };
    expect((await box.call('run', box.workflow(flow))).status).toBe(1);
    expect(box.read(file)).toBe(RATE);
  });
});

test('what is put back can be had again', async () => {
  const box = project('./generated/api.js', `${ADD_EXPORT} generated/api.js`);
  const { stdout } = await fix(box);
  const [, rescue] = /Put back .*: knack diff (\S+)/.exec(stdout);
  await box.call('apply', rescue);
  expect(box.read('generated/api.js')).toContain('taxRate');
});

test('a package that the agent makes up is removed with its folder', async () => {
  const box = project('tax', `mkdir -p node_modules/tax; ${ADD_EXPORT} node_modules/tax/index.js`);
  expect((await fix(box)).status).toBe(1);
  expect(box.has('node_modules/tax')).toBe(false);
});

test('a package that the agent replaces with a link comes back, and the target of the link is not written', async () => {
  const box = project('money', 'rm -r node_modules/money; ln -s ../fake node_modules/money');
  box.write({ 'fake/index.js': 'exports.taxRate = 2;\n' });
  expect((await fix(box)).status).toBe(1);
  expect(box.read('node_modules/money/index.js')).toBe(RATE);
  expect(box.read('fake/index.js')).toBe('exports.taxRate = 2;\n');
});

test("an edit through a hard link is mended in the package manager's store too", async () => {
  const box = project('money', `${ADD_EXPORT} node_modules/money/index.js`);
  linkSync(box.path('node_modules/money/index.js'), `${box.out}/stored.js`);
  await fix(box);
  expect(box.read('../out/stored.js')).toBe(RATE);
});

test.each([
  ['succeeds', MEND, 0],
  ['fails', 'true', 1],
])('an ignored file that the user saves meanwhile stays, if the run %s', async (_, edit, exitCode) => {
  const box = project('money', `echo PORT=8080 > .env; echo idea > notes.md; ${edit}`);
  box.write({ '.env': 'PORT=80\n' });
  expect((await fix(box)).status).toBe(exitCode);
  expect(box.read('.env')).toBe('PORT=8080\n');
  expect(box.read('notes.md')).toBe('idea\n');
});

test('a save made while the file is set aside wins', async () => {
  const box = project('money', `echo PORT=1 > .env; ${MEND}`);
  const run = 'grep -q taxRate index.js || echo PORT=2 > .env; node index.js';
  await fix(box, { tasks: [{ id: 'repair', fix: { run } }] });
  expect(box.read('.env')).toBe('PORT=2\n');
});

test('a workflow may have an agent edit the ignored files that it lists', async () => {
  const box = project('./generated/api.js', `${ADD_EXPORT} generated/api.js`);
  const flow = { ignored: ['generated'], tasks: [{ id: 'repair', fix: { run: 'node index.js' } }] };
  box.write({ 'flow.json': flow });
  expect((await box.call('run', 'flow.json')).status).toBe(0);
  expect(box.read('generated/api.js')).toContain('taxRate');
});
