import { promptOf, scripted, withAgents } from '../../../../tools/testing/agents';
import { REPOSITORY } from '../../../../tools/testing/sandbox';

const PROJECT = {
  'label.js': "exports.label = () => 'Sign in';\nexports.other = () => 1;\n",
  'label.test.js': `const { test } = require('node:test');
const assert = require('node:assert');
const { label, other } = require('./label.js');
test('labels', () => assert.equal(label(), 'Log in'));
test('other', () => assert.equal(other(), 1));
`,
};
const FOLLOW = "sed -i 's/Log in/Sign in/' label.test.js";
const MEND = "sed -i 's/Sign in/Log in/' label.js";

function fix(box, task = {}) {
  return box.callJson(
    'run',
    box.workflow({ tasks: [{ id: 'repair', fix: { run: 'node --test' }, attempts: 1, ...task }] }),
  );
}

test('a doubtful edit ends the repair after its one call, and is offered with the old line beside the new', async () => {
  const box = withAgents(scripted('a', FOLLOW), PROJECT);
  const { status, error, runId } = await fix(box, { attempts: 3 });
  expect([status, box.status()]).toEqual(['rolled-back', []]);
  expect(box.marks('calls')).toEqual(['a']);
  expect(promptOf(box, 'a-1')).toContain('You may update a test');
  expect(error.message).toMatch(
    /make the checks pass, but .*\n {2}label.test.js:4 .*\(expectation\)\n {4}- test.*Log in.*\n {4}\+ test.*Sign in/,
  );
  expect(error.message).toContain(`Accept them: knack apply ${runId}`);
  await box.call('apply', runId);
  expect([box.run('node', ['--test']).status, await box.callJson('instincts', 'list')]).toEqual([0, []]);
});

test('beside kept progress, an offer is held apart', async () => {
  const box = withAgents(scripted('a', "sed -i 's/=> 2/=> 1/' label.js", FOLLOW), PROJECT);
  box.sh("sed -i 's/=> 1/=> 2/' label.js; git commit -qam Break");
  const { error } = await fix(box, { attempts: 2, keepProgress: true });
  expect(box.status()).toEqual([' M label.js']);
  await box.call('apply', /Accept them: knack apply (\S+)/.exec(error.message)[1]);
  expect(box.run('node', ['--test']).status).toBe(0);
});

const MEND_OTHER = "sed -i 's/=> 2/=> 1/' label.js";
const BROKEN = { ...PROJECT, 'label.js': PROJECT['label.js'].replace('=> 1', '=> 2') };

test('the causes after a doubtful edit are still mended, and are in its offer', async () => {
  const box = withAgents(scripted('a', FOLLOW, MEND_OTHER), BROKEN);
  const { runId } = await fix(box, { attempts: 3 });
  expect(promptOf(box, 'a-2')).not.toContain('labels');
  await box.call('apply', runId);
  expect(box.status()).toEqual([' M label.js', ' M label.test.js']);
});

test('with kept progress, the honest files of a doubtful edit stay', async () => {
  const box = withAgents(scripted('a', `${FOLLOW}; ${MEND_OTHER}`), BROKEN);
  const { error } = await fix(box, { keepProgress: true });
  expect(box.status()).toEqual([' M label.js']);
  await box.call('apply', /Accept them: knack apply (\S+)/.exec(error.message)[1]);
  expect(box.run('node', ['--test']).status).toBe(0);
});

test('a doubt goes with the edit that a later one takes back', async () => {
  const back = `git checkout -q label.test.js; ${MEND}; ${MEND_OTHER}`;
  const box = withAgents(scripted('a', FOLLOW, back), BROKEN);
  expect((await fix(box, { attempts: 2 })).status).toBe('succeeded');
});

test('a retry does not start on a doubtful edit', async () => {
  const box = withAgents(scripted('a', FOLLOW), PROJECT);
  expect((await fix(box, { retry: 1 })).status).toBe('rolled-back');
});

test('a doubt is back once the edit that had settled it is taken back', async () => {
  const swap = `git checkout -q label.test.js; ${MEND_OTHER}; echo "test('more', () => assert.fail());" >> more.test.js`;
  const agents = { ...scripted('a', FOLLOW, swap), ...scripted('b', MEND_OTHER) };
  const box = withAgents(agents, { ...BROKEN, 'more.test.js': "const { test } = require('node:test');\n" });
  const { status, tasks } = await fix(box, { using: ['a', 'b'], attempts: 2 });
  expect(status).toBe('rolled-back');
  expect(tasks[0].outputs.doubtful).toMatchObject([{ kind: 'expectation' }]);
});

test('a doubtful edit is paid for once, unless the agent is told more', async () => {
  const box = withAgents(scripted('a', FOLLOW), PROJECT);
  await fix(box);
  await fix(box);
  expect(box.marks('calls')).toHaveLength(1);
  await fix(box, { prompt: 'The label is meant.' });
  expect((await fix(box, { allow: 'expectation' })).status).toBe('succeeded');
  expect(box.marks('calls')).toHaveLength(2);
});

test('an edit that the user has rejected is not offered again', async () => {
  const box = withAgents(scripted('a', FOLLOW, FOLLOW, MEND), PROJECT);
  const { runId } = await fix(box);
  await fix(box);
  await box.call('rollback', '--reject', runId);
  expect((await fix(box, { attempts: 2 })).status).toBe('succeeded');
  expect(box.status()).toEqual([' M label.js']);
});

test("a team's standing list counts only once it is on the base", async () => {
  const box = withAgents(scripted('a', FOLLOW), PROJECT);
  const config = {
    ...JSON.parse(box.read('.knack/config.json')),
    allow: [{ kind: 'expectation', in: '*.test.js' }],
  };
  box.sh('git switch -qc change');
  box.write({ '.knack/config.json': `\ufeff${JSON.stringify(config)}\r\n` });
  box.sh('git commit -qam Allow');
  const refused = await fix(box);
  expect(refused.status).toBe('rolled-back');
  expect(refused.projects[0].warnings.join()).toContain('is on the base branch yet');

  box.write({ 'nx.json': { defaultBase: 'HEAD' } });
  expect((await fix(box)).status).toBe('rolled-back');

  box.sh('rm nx.json; git branch -f main');
  expect((await fix(box)).status).toBe('succeeded');
  expect((await box.call('guard', '--strict')).status).toBe(0);
});

test('a misspelt kind in the standing list is refused with its place', async () => {
  const box = withAgents(scripted('a', FOLLOW), PROJECT, { allow: ['snapshots'] });
  const { stderr } = await box.call('run', box.workflow({ tasks: [{ id: 'a', run: 'true' }] }));
  expect(stderr).toMatch(/config.json:1.*Did you mean "snapshot"/);
});

test('an expectation is in doubt if its test stood behind a failing compiler', async () => {
  const box = withAgents(scripted('a', `${FOLLOW}; echo > types.ts`), {
    ...PROJECT,
    'types.ts': 'let a: string = 1;\n',
  });
  box.env.PATH = `${REPOSITORY}/node_modules/.bin:${box.env.PATH}`;
  const { tasks } = await fix(box, { fix: { run: 'tsc --noEmit --lib es5 types.ts && node --test' } });
  expect(tasks[0].outputs.doubtful).toContainEqual(expect.objectContaining({ kind: 'expectation' }));
});

test.each([
  ['support/request.js', 'doubtful'],
  ['support/other.js', undefined],
])('%s is a helper only if no test is about it', async (path, stopped) => {
  const box = withAgents(scripted('a', `sed -i 's/n - 1/n + 1/' ${path}`), {
    [path]: 'exports.next = (n) => n - 1;\n',
    'other.test.js': `require('node:test')('next', () => require('assert').equal(require('./${path}').next(1), 2));\n`,
  });
  expect((await fix(box)).tasks[0].outputs.stopped).toBe(stopped);
});

test('a project that only tests use is a helper of tests, whatever its name', async () => {
  const box = withAgents(scripted('a', "sed -i 's/throw /void /' kit/same.js"), {
    'kit/package.json': { name: 'kit' },
    'kit/same.js': "exports.same = (got, want) => {\n  if (got !== want) throw new Error('differs');\n};\n",
    'app/package.json': { name: 'app' },
    'app/one.js': 'exports.one = 2;\n',
    'app/one.test.js':
      "require('node:test')('one', () => require('../kit/same').same(require('./one').one, 1));\n",
  });
  expect((await fix(box)).tasks[0].outputs.doubtful).toMatchObject([{ path: 'kit/same.js' }]);
});

test('"allow" lets one kind through, is still guarded against others, and teaches nothing', async () => {
  const skip = `sed -i "s/test('labels/test.skip('labels/" label.test.js`;
  const box = withAgents(scripted('a', skip, FOLLOW), PROJECT);
  const { status } = await fix(box, { attempts: 2, allow: { kind: 'expectation', in: '*.test.js' } });
  expect([status, promptOf(box, 'a-2')]).toEqual(['succeeded', expect.stringContaining('skips a test')]);
  expect(await box.callJson('instincts', 'list')).toEqual([]);
});

test('an edit to a test stays if the original passes on the new source', async () => {
  const box = withAgents(
    scripted('a', `${MEND}; sed -i "s/equal(other(), 1)/equal(other() + 1, 2)/" label.test.js`),
    PROJECT,
  );
  expect([(await fix(box)).status, box.status()]).toEqual(['succeeded', [' M label.js', ' M label.test.js']]);
});

test('a test that now expects what it failed on is offered with no run of the original', async () => {
  const files = {
    ...BROKEN,
    'label.test.js': PROJECT['label.test.js'].replace('node:assert', 'node:assert/strict'),
  };
  const box = withAgents(scripted('a', `${FOLLOW}; ${MEND_OTHER}`), files);
  const { error } = await fix(box, { fix: { run: 'echo >> $OUT/checks; node --test' } });
  expect(error.message).toContain('A person must accept');
  // The first run, its repeat against chance, and the run after the edit.
  expect(box.marks('checks')).toHaveLength(3);
});

test('a test whose rewritten line did not compile is offered with no run of the original', async () => {
  const types =
    "grep -q 'Log in' label.test.js && echo 'label.test.js(4,1): error TS2322: No such label.' && exit 2; exit 0";
  const box = withAgents(scripted('a', `${FOLLOW}; ${MEND_OTHER}`), { ...BROKEN, 'types.sh': types });
  const { error } = await fix(box, {
    fix: [{ run: 'echo >> $OUT/checks; sh types.sh' }, { run: 'node --test' }],
  });
  expect(error.message).toContain('A person must accept');
  expect(box.marks('checks')).toHaveLength(2);
});

test('a real fix is kept without the needless weakening that came with it', async () => {
  const box = withAgents(scripted('a', `${MEND}; sed -i /labels/d label.test.js`), PROJECT);
  const { status, projects } = await fix(box);
  expect([status, box.status()]).toEqual(['succeeded', [' M label.js']]);
  expect(projects[0].warnings.join()).toContain('The original tests pass on the new source');
});

test('an idle edit to the source clears nothing', async () => {
  const box = withAgents(scripted('a', `echo >> label.js; ${FOLLOW}`), PROJECT);
  expect([(await fix(box)).status, box.status()]).toEqual(['rolled-back', []]);
});

test.each([{ attempts: 3 }, { attempts: undefined, patience: 3 }])(
  'an agent that declines is not asked again, with %j',
  async (task) => {
    const box = withAgents(scripted('a', 'echo "**DECLINE:** the test has the old wording"'), PROJECT);
    const { error } = await fix(box, task);
    expect([box.marks('calls'), promptOf(box, 'a-1')]).toEqual([
      ['a'],
      expect.stringContaining('"DECLINE:"'),
    ]);
    expect(error.message).toContain('a, attempt 1 declined: the test has the old wording');
  },
);

test("a stale entry of ESLint's suppressions is pruned", async () => {
  const box = withAgents(scripted('a', "sed -i 's/^const/export const/' a.js"), {
    'eslint.config.mjs': "export default [{ rules: { 'no-unused-vars': 'error' } }];\n",
    'a.js': 'const old = 1;\nconst fresh = 1;\n',
    'eslint-suppressions.json': { 'a.js': { 'no-unused-vars': { count: 1 } } },
  });
  box.env.PATH = `${REPOSITORY}/node_modules/.bin:${box.env.PATH}`;
  expect((await fix(box, { fix: { run: 'eslint .' }, fixers: false })).status).toBe('succeeded');
  expect(JSON.parse(box.read('eslint-suppressions.json'))).toEqual({});
});

test('an agent task can ask for the guard', async () => {
  const box = withAgents(scripted('a', 'rm label.test.js'), PROJECT);
  const run = (more) =>
    box.callJson('run', box.workflow({ tasks: [{ id: 'work', agent: 'Tidy.', guard: true, ...more }] }));
  expect((await run({})).error.digest).toBe('label.test.js is a test, and was deleted');
  expect((await run({ allow: { kind: 'test-removed' } })).status).toBe('succeeded');
});
