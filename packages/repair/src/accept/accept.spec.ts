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

test('a doubtful edit is not kept, and is offered with its reason and its line', async () => {
  const box = withAgents(scripted('a', FOLLOW), PROJECT);
  const { status, error, runId } = await fix(box);
  expect([status, box.status()]).toEqual(['rolled-back', []]);
  expect(error.message).toMatch(
    /make the checks pass, but .*\n {2}label.test.js:4 .*\(expectation\)\n {4}test\('labels'.*Sign in/,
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
