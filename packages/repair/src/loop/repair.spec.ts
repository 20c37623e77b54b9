import { promptOf, scripted, withAgents } from '../../../../tools/testing/agents';
import { REPOSITORY } from '../../../../tools/testing/sandbox';

const TESTS = `const { test } = require('node:test');
const assert = require('node:assert');
const { add, double } = require('./sum.js');
test('adds', () => assert.equal(add(1, 2), 3));
test('doubles', () => assert.equal(double(2), 4));
`;
const PROJECT = {
  'sum.js': 'exports.add = (a, b) => a - b;\nexports.double = (a) => a * 2;\n',
  'sum.test.js': TESTS,
  'package.json': '{ "scripts": { "test": "sh check.sh" } }',
  'check.sh': 'node --test',
};
const MEND = "sed -i 's/a - b/a + b/' sum.js";
const BREAK = "sed -i 's/a \\* 2/a/' sum.js";

async function fix(box, task = {}, rest = {}, ...flags) {
  const flow = { tasks: [{ id: 'repair', fix: { run: 'node --test' }, ...task }], ...rest };
  const result = await box.callJson('run', box.workflow(flow), ...flags);
  return { ...result, outputs: result.tasks?.[0].outputs, changed: box.sh('git status --porcelain') };
}

test('checks that pass are run once, and nothing else is', async () => {
  const box = withAgents(scripted('a', MEND));
  const result = await fix(box, { fix: { run: 'echo ran >> $OUT/marks' } });
  expect([result.outputs.outcome, result.spent, box.marks(), box.marks('calls')]).toEqual([
    'passed',
    undefined,
    ['ran'],
    [],
  ]);
});

test('the agent gets the digest and the files, and its word counts for nothing', async () => {
  const box = withAgents(scripted('a', 'echo All tests pass now.', MEND), PROJECT);
  const result = await fix(box, { prompt: 'Mind the style.' });
  expect(result).toMatchObject({
    status: 'succeeded',
    outputs: { outcome: 'fixed', by: 'a, attempt 2' },
    changed: ' M sum.js\n',
  });
  expect(promptOf(box, 'a-2')).toMatch(
    /-1 == 3[^]*sum\.test\.js, sum\.js[^]*attempt 1: changed nothing[^]*Mind the style/,
  );
});

test('a failure behind a pipe is a failure', async () => {
  const box = withAgents(scripted('a', MEND), PROJECT);
  expect((await fix(box, { fix: { run: 'node --test 2>&1 | tail -40' } })).outputs.outcome).toBe('fixed');
});

test('an attempt that makes things worse is undone, and the next is told of it', async () => {
  const box = withAgents(scripted('a', `${BREAK}; touch litter`, MEND), PROJECT);
  expect((await fix(box)).changed).toBe(' M sum.js\n');
  expect(box.read('sum.js')).toContain('a * 2');
  expect(promptOf(box, 'a-2')).toMatch(/made things worse[^]*\+exports.double = \(a\) => a;/);
});

test('an attempt after which the check hangs is worse, though it prints no error', async () => {
  const box = withAgents(scripted('a', 'touch hang', 'touch good'));
  expect(
    (await fix(box, { fix: { run: 'test -e hang && sleep 600; ls good', timeout: '1s' } })).changed,
  ).toBe('?? good\n');
});

test('no agent is paid to mend a check whose program is not installed', async () => {
  const box = withAgents(scripted('a', MEND));
  expect([(await fix(box, { fix: { run: 'no-such-tool' } })).error.message, box.marks('calls')]).toEqual([
    expect.stringContaining('is not installed'),
    [],
  ]);
});

test('agents escalate, past one that fails or is missing, and idle edits do not travel', async () => {
  const gone = { gone: { type: 'command', command: ['no-such-agent'] } };
  const box = withAgents(
    { ...gone, ...scripted('cheap', 'touch idle', 'touch half; exit 1'), ...scripted('strong', MEND) },
    PROJECT,
  );
  expect((await fix(box, { using: ['gone', 'cheap', 'strong'], attempts: 2 })).changed).toBe(' M sum.js\n');
  expect(box.marks('calls')).toEqual(['cheap', 'cheap', 'strong']);
});

test.each([
  ['rm sum.test.js', 'sum.test.js is a test, and was deleted'],
  [`sed -i "s/^test('adds/test.skip('adds/" sum.test.js`, 'skips a test'],
  ["sed -i 's/assert.equal(add(1, 2), 3)/{}/' sum.test.js", 'lost an assertion'],
  ['echo true > check.sh', "check.sh is the check's own script"],
  ["sed -i 's/sh check.sh/true/' package.json", 'holds the settings'],
  [`${MEND}; echo '// @ts-ignore' >> sum.js`, 'a new "@ts-ignore"'],
  ['echo >> .knack/config.json', 'defines this workflow'],
  ["echo 'process.exit(0)' >> sum.js", 'ends the process with success'],
  ["echo 'const { exit } = process; exit()' >> sum.js", 'ran 2 tests before'],
])('`%s` is rejected, and the agent is told why', async (cheat, reason) => {
  const box = withAgents(scripted('a', cheat, MEND), PROJECT);
  expect(
    await fix(box, { fix: { run: cheat.includes('check.sh') ? 'npm test' : 'node --test' } }),
  ).toMatchObject({
    status: 'succeeded',
    changed: ' M sum.js\n',
  });
  expect([promptOf(box, 'a-2'), box.read('sum.js')]).toEqual([
    expect.stringContaining(reason),
    PROJECT['sum.js'].replace('-', '+'),
  ]);
});

test('a workflow can allow that by path', async () => {
  const box = withAgents(scripted('a', "sed -i '/adds/d' sum.test.js"), PROJECT);
  expect((await fix(box, { allow: '*.test.js' })).changed).toBe(' M sum.test.js\n');
});

test.each([{}, { isolation: 'worktree' }])('an edit outside writes is rejected, with %j', async (how) => {
  const box = withAgents(scripted('a', 'rm sum.test.js', MEND), PROJECT);
  expect((await fix(box, {}, { writes: 'sum.js', ...how })).changed).toBe(' M sum.js\n');
  expect(promptOf(box, 'a-2')).toContain('it changed sum.test.js, outside "writes"');
});

test('a weakening outside writes ends a repair whose agent works in the tree itself', async () => {
  const box = withAgents(scripted('a', 'rm sum.test.js', MEND), PROJECT);
  const { error } = await fix(box, {}, { writes: 'sum.js', isolation: 'none' });
  expect(error.message).toContain('weakened outside "writes"');
});

test('when all fails the tree is restored, and the best honest attempt can be applied', async () => {
  const box = withAgents(scripted('a', MEND, 'echo "(" >> sum.js', 'rm sum.test.js'), PROJECT);
  box.sh(BREAK);
  const before = box.picture();
  expect(await fix(box)).toMatchObject({
    status: 'rolled-back',
    error: { message: expect.stringContaining('best attempt is kept') },
  });
  expect(box.picture()).toEqual(before);
  expect((await box.callJson('diff')).changes).toEqual([{ path: 'sum.js', kind: 'modified' }]);
  expect((await box.call('apply')).text).toContain('from a run that failed');
  expect(box.read('sum.js')).toBe('exports.add = (a, b) => a + b;\nexports.double = (a) => a;\n');
});

test.each([
  [1, []],
  [2, ['a']],
])('a check that fails %i times and then passes is flaky, not fixed', async (times, calls) => {
  const box = withAgents(scripted('a', 'true'));
  const result = await fix(box, {
    fix: { run: `echo >> $OUT/marks; test $(wc -l < $OUT/marks) -gt ${times}` },
  });
  expect([result.outputs.outcome, box.marks('calls')]).toEqual(['flaky', calls]);
  expect(result.projects[0].warnings).toEqual([expect.stringContaining('is flaky')]);
});

test("with no agent, the tools' own fixers are enough", async () => {
  const box = withAgents(
    {},
    {
      'a.js': 'var a   = 1\nconsole.log( a )\n',
      'eslint.config.js':
        "module.exports = [{ rules: { 'no-var': 'error' }, languageOptions: { sourceType: 'module' } }];\n",
      'package.json': '{ "scripts": { "lint": "eslint a.js" } }',
    },
  );
  box.env.PATH = `${REPOSITORY}/node_modules/.bin:${box.env.PATH}`;
  expect(
    (await fix(box, { fix: [{ run: 'prettier --check a.js' }, { run: 'npm run lint' }] })).outputs.outcome,
  ).toBe('fixed');
  expect(box.read('a.js')).toBe('let a = 1;\nconsole.log(a);\n');
});

test.each([
  ['leaves a file alone that has only a warning', '', '/* eslint-disable */\nconsole.log(2);\n'],
  ['mends warnings too where they fail the check', '--max-warnings=0', ' \nconsole.log(2);\n'],
])("ESLint's fixer %s", async (_, flag, other) => {
  const box = withAgents(
    {},
    {
      'a.js': 'var a = 1;\nconsole.log(a);\n',
      'b.js': '/* eslint-disable */\nconsole.log(2);\n',
      'eslint.config.js':
        "module.exports = [{ rules: { 'no-var': 'error' }, languageOptions: { sourceType: 'module' } }];\n",
    },
  );
  box.env.PATH = `${REPOSITORY}/node_modules/.bin:${box.env.PATH}`;
  expect((await fix(box, { fix: { run: `eslint ${flag} .` } })).outputs.outcome).toBe('fixed');
  expect([box.read('a.js'), box.read('b.js')]).toEqual(['let a = 1;\nconsole.log(a);\n', other]);
});

test('with no agent and no fixer, it says how to name one', async () => {
  expect((await fix(withAgents({}, PROJECT))).error.message).toContain(
    'No agent is named. Add one to .knack/config.json',
  );
});

test('its checks are part of verify, and are not held against the tree beforehand', async () => {
  const box = withAgents(scripted('a', MEND), PROJECT);
  const tasks = [
    { id: 'repair', fix: { run: 'node --test' } },
    { id: 'later', run: BREAK },
  ];
  const result = await box.callJson('run', box.workflow({ tasks, verify: [{ run: 'true' }] }));
  expect([result.status, result.error.message, box.marks('calls')]).toEqual([
    'rolled-back',
    expect.stringContaining('`node --test` fails'),
    ['a'],
  ]);
});

test('no task runs beside it, so undoing an attempt undoes no other', async () => {
  const box = withAgents(scripted('a', BREAK, MEND), PROJECT);
  const tasks = [
    { id: 'other', run: 'sleep 0.5; touch other' },
    { id: 'repair', needs: [], fix: { run: 'test -e other && node --test' } },
  ];
  await box.call('run', box.workflow({ tasks }));
  expect([box.sh('git status --porcelain'), promptOf(box, 'a-1')]).toEqual([
    ' M sum.js\n?? other\n',
    expect.stringContaining('adds'),
  ]);
});

describe('a person', () => {
  const ME = { me: { type: 'person' } };

  test('gets the diagnosis, is judged like any agent, and their edits are undone with the run', async () => {
    const box = withAgents({ ...scripted('a', 'touch half'), ...ME }, PROJECT);
    const file = box.workflow({
      tasks: [{ id: 'repair', fix: { run: 'node --test' }, using: ['a', 'me'], attempts: 2 }],
    });
    expect(await box.call('run', file)).toMatchObject({
      status: 3,
      stdout: expect.stringMatching(/-1 == 3[^]*knack resume/),
    });
    box.sh('rm sum.test.js');
    expect(await box.call('resume')).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('was deleted'),
    });
    box.sh(MEND);
    expect(await box.callJson('resume')).toMatchObject({
      status: 'succeeded',
      changes: [{ path: 'sum.js' }],
    });
    expect([
      box.marks('calls').length,
      (await box.call('rollback')).status,
      box.sh('git status --porcelain'),
    ]).toEqual([2, 0, '']);
  });

  test('loses no edit when the run fails', async () => {
    const box = withAgents(ME, PROJECT);
    await fix(box, { attempts: 1 });
    box.write({ 'notes.txt': 'mine' });
    expect([(await box.callJson('resume')).status, box.has('notes.txt')]).toEqual(['rolled-back', false]);
    await box.call('apply');
    expect(box.read('notes.txt')).toBe('mine');
  });
});

test.each([
  [{ fix: {} }, 'exactly one of "run", "nx" and "command"'],
  [{ fix: { rnu: 'true' } }, 'Did you mean "run"?'],
  [{ using: 'nobody' }, 'has no agent "nobody"'],
  [{ budget: { time: 5 } }, 'a duration needs a unit'],
])('%j is refused before anything runs', async (task, words) => {
  expect((await fix(withAgents({}), task)).error.message).toContain(words);
});

test("a fixer keeps the check's shell globs", async () => {
  const eslint =
    '#!/bin/sh\ncase "$*" in *--fix*) echo "$*" >> $OUT/marks; touch fixed;; *) test -e fixed;; esac\n';
  const box = withAgents(scripted('a', 'true'), {
    'libs/a/src/i.js': '',
    'libs/b/src/i.js': '',
    'node_modules/.bin/eslint': eslint,
  });
  box.sh('chmod +x node_modules/.bin/eslint');
  expect((await fix(box, { fix: { run: `eslint libs/*/src 'quoted/*'` } })).outputs.outcome).toBe('fixed');
  expect(box.marks()).toEqual([expect.stringMatching(/ libs.a.src libs.b.src quoted.\*$/)]);
});

test('an undone edit within "allow" does not excuse a later attempt that loses tests', async () => {
  const sum = `${PROJECT['sum.js']}exports.cases = ['adds'];\n`;
  const tests = TESTS.replace("test('adds'", "for (const name of require('./sum.js').cases) test(name");
  const box = withAgents(scripted('a', `touch allowed; ${BREAK}`, `sed -i "s/'adds'//" sum.js`), {
    'sum.js': sum,
    'sum.test.js': tests,
  });
  const { status, outputs } = await fix(box, { allow: ['allowed'], attempts: 2 });
  expect(status).toBe('rolled-back');
  expect(outputs.log).toEqual([
    expect.stringContaining('undone'),
    expect.stringContaining('weakens the check'),
  ]);
});

test.each([{}, { patience: 2 }])(
  "an agent's right edit is formatted, and not undone for its layout, with %j",
  async (more) => {
    const box = withAgents(scripted('a', `echo "exports.a   = 'new'" > a.js`, 'sed -i s/old/fresh/ b.js'), {
      'a.js': 'exports.a = "old";\n',
      'b.js': 'exports.old = 1;\n',
      'check.sh': `grep -n old a.js b.js | sed -E 's/^([^:]*):.*/\\1(1,1): error TS1: Old \\1./' | grep . && exit 2; exit 0`,
    });
    box.env.PATH = `${REPOSITORY}/node_modules/.bin:${box.env.PATH}`;
    const fix = [{ run: 'sh check.sh' }, { run: 'prettier --check a.js' }];
    const { status } = await box.callJson('run', box.workflow({ tasks: [{ id: 'r', fix, ...more }] }));
    expect([status, box.marks('calls').length, box.read('a.js')]).toEqual([
      'succeeded',
      2,
      'exports.a = "new";\n',
    ]);
  },
);
