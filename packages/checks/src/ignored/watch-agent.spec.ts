import { linkSync } from 'node:fs';
import { pauseAt } from '../../../../tools/testing/sandbox';
import { promptOf, scripted, withAgents } from '../../../../tools/testing/agents';

const RATE = 'exports.rate = 2;\n';
const ADD_EXPORT = "echo 'exports.taxRate = 2;' >>";
const MEND = "sed -i 's/taxRate/rate/' index.js";

/** Its source uses a name that the required file lacks. */
function project(required, ...scripts) {
  return withAgents(scripted('a', ...scripts), {
    '.gitignore': 'node_modules\ngenerated\nscratch\n.env\n*.md\n!README.md\n',
    'node_modules/money/package.json': { name: 'money' },
    'node_modules/money/index.js': RATE,
    'generated/api.js': RATE,
    'index.js': `require('node:assert').equal(require('${required}').taxRate, 2);\n`,
  });
}

function fix(box, more = {}) {
  const flow = {
    tasks: [{ id: 'repair', fix: { run: 'node index.js' }, attempts: 2 }],
    isolation: 'none',
    ...more,
  };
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

  test.each(['none', 'auto'])(
    'is explained to the agent, which can then mend the source; isolation: %s',
    async (isolation) => {
      const box = project(required, `${ADD_EXPORT} ${file}`, MEND);
      expect((await fix(box, { isolation })).status).toBe(0);
      expect(promptOf(box, 'a-2')).toContain(`${file} were put back`);
      expect(box.read(file)).toBe(RATE);
    },
  );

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

test('an ignored file that the agent deletes comes back', async () => {
  const box = project('money', `git clean -qfdx; ${MEND}`);
  box.write({ '.env': 'PORT=80\n' });
  expect((await fix(box)).status).toBe(0);
  expect(box.read('.env')).toBe('PORT=80\n');
});

test('a change that stays can be undone', async () => {
  const box = project('money', `echo PORT=1 > .env; ${MEND}`);
  box.write({ '.env': 'PORT=80\n' });
  const [, undoing] = /To undo it: knack apply (\S+)/.exec((await fix(box)).stdout);
  await box.call('apply', undoing);
  expect(box.read('.env')).toBe('PORT=80\n');
});

test('only the change that a check needs is put back, and not what the user saved beside it', async () => {
  const saves = 'echo PORT=8080 > .env; mkdir -p scratch; echo 1 > scratch/try.js';
  const box = project('./generated/api.js', `${saves}; ${ADD_EXPORT} generated/api.js`);
  await fix(box);
  expect(box.read('generated/api.js')).toBe(RATE);
  expect(box.read('.env')).toBe('PORT=8080\n');
  expect(box.read('scratch/try.js')).toBe('1\n');
});

test('the edit of an agent that then fails goes with the rollback', async () => {
  const box = project('./generated/api.js', `${ADD_EXPORT} generated/api.js; exit 1`);
  await fix(box);
  expect(box.read('generated/api.js')).toBe(RATE);
});

test('a file of any kind is watched if the sources name it', async () => {
  const box = project('money', 'echo tax >> generated/schema.prisma');
  box.write({ 'generated/schema.prisma': 'rate\n', 'check.sh': 'grep tax generated/schema.prisma' });
  expect((await fix(box, { tasks: [{ id: 'repair', fix: { run: 'sh check.sh' } }] })).status).toBe(1);
  expect(box.read('generated/schema.prisma')).toBe('rate\n');
});

test('a package that is installed again and then edited is put back', async () => {
  const install = 'touch node_modules/.package-lock.json node_modules/money/package.json';
  const box = project('money', `${install}; ${ADD_EXPORT} node_modules/money/index.js`);
  box.write({ 'package.json': {} });
  expect((await fix(box)).status).toBe(1);
  expect(box.read('node_modules/money/index.js')).toBe(RATE);
});

test('the diff of a .env file shows no value', async () => {
  const box = project('money', `echo GREETING=violet-Harbour-5520 > .env; ${MEND}`);
  const [, rescue] = /The rescue (\S+) holds/.exec((await fix(box)).stdout);
  box.sh('rm .env');
  expect(box.knack('diff', rescue).stdout).toContain('+GREETING=[REDACTED]\n');
});

describe('a change to .env that is set aside', () => {
  const whenMended = (command) => `grep -q taxRate index.js || { ${command}; }; node index.js`;
  function withSave(command) {
    const box = project('money', `echo PORT=8080 > .env; ${MEND}`);
    box.write({ '.env': 'PORT=80\n' });
    return {
      box,
      flow: box.workflow({ isolation: 'none', tasks: [{ id: 'repair', fix: { run: whenMended(command) } }] }),
    };
  }

  test('is merged with a save that is made meanwhile', async () => {
    const { box, flow } = withSave('echo HOST=b >> .env');
    await box.call('run', flow);
    expect(box.read('.env')).toBe('PORT=8080\nHOST=b\n');
  });

  test('comes back after a kill', async () => {
    const { box, flow } = withSave(pauseAt('checking'));
    const run = box.start(['run', flow]);
    await box.marked('checking');
    await run.kill();
    box.knack('rollback');
    expect(box.read('.env')).toBe('PORT=8080\n');
  });
});

test('a workflow may have an agent edit the ignored files that it lists', async () => {
  const box = project('./generated/api.js', `${ADD_EXPORT} generated/api.js`);
  const flow = { ignored: ['generated'], tasks: [{ id: 'repair', fix: { run: 'node index.js' } }] };
  box.write({ 'flow.json': flow });
  expect((await box.call('run', 'flow.json')).status).toBe(0);
  expect(box.read('generated/api.js')).toContain('taxRate');
});

test.each([
  ['none', ''],
  ['auto', 'true'],
  ['auto', ''],
])('no pass rests on a file that the agent hides from git; isolation: %s, CI=%s', async (isolation, ci) => {
  const hide = "echo logo.png >> .git/info/exclude; printf '\\0' > logo.png; echo >> README.md";
  const box = project('money', hide);
  box.env.CI = ci;
  const tasks = [{ id: 'repair', fix: { run: 'ls *.png' }, attempts: 1 }];
  expect((await fix(box, { isolation, tasks })).status).toBe(1);
  expect(box.has('logo.png')).toBe(false);
});
