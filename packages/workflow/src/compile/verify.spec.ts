import { Sandbox } from '../../../../tools/testing/sandbox';

test.each([
  ['test ! -e made', 'fails with these edits, and passed before the run'],
  ['touch litter; false', 'was already failing before the run'],
])('`%s` %s', async (run, message) => {
  const box = Sandbox.repository();
  const result = await box.callJson(
    'run',
    box.workflow({ tasks: [{ id: 'a', run: 'touch made' }], verify: [{ run }] }),
  );
  expect(result).toMatchObject({
    status: 'rolled-back',
    error: { message: expect.stringContaining(message) },
    checks: [{ status: 'failed' }],
  });
  expect(box.sh('git status --porcelain')).toBe('');
});

test('a read-only workflow fails if it edits, but may fill a cache that ignores itself', async () => {
  const box = Sandbox.repository();
  const flow = (run) => box.callJson('run', box.workflow({ edits: false, tasks: [{ id: 'a', run }] }));
  expect((await flow('echo x > README.md')).error.message).toContain(
    '"edits: false", but its tasks changed README.md',
  );
  expect(box.read('README.md')).toBe('hello\n');
  expect(
    (await flow('mkdir .pytest_cache; echo "*" > .pytest_cache/.gitignore; touch .pytest_cache/v')).status,
  ).toBe('succeeded');
});

test.each([
  ['node --test 2>&1 | tail -40', 'rolled-back'],
  ['! node --test', 'succeeded'],
])('with a failing test, the check `%s` ends a run as %s', async (run, status) => {
  const box = Sandbox.repository({
    'a.test.js':
      "require('node:test')('reads', () => require('node:assert').ok(!require('fs').existsSync('b')));",
  });
  expect(
    (await box.callJson('run', box.workflow({ tasks: [{ id: 'a', run: 'touch b' }], verify: [{ run }] })))
      .status,
  ).toBe(status);
});
