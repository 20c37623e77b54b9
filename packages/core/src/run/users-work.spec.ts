import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KNACK, pauseAt, Sandbox } from '../../../../tools/testing/sandbox';

const run = (box, workflow, ...flags) => box.call('run', box.workflow(workflow), ...flags);
const one = (script, more = {}) => ({ tasks: [{ id: 'a', run: script }], ...more });
const subjects = (box, ref = 'HEAD') => box.sh(`git log --format=%s ${ref}`).trim().split('\n');

describe('commits', () => {
  test('one that the user makes while edits are proposed stays on the branch', async () => {
    const box = Sandbox.repository({ 'app/a': 'old\n' });
    const file = box.workflow(
      one(`echo new > app/a; ${pauseAt('paused')}`, { approve: true, writes: 'app' }),
    );
    const { closed } = box.start(['run', file]);
    await box.marked('paused');
    box.sh('echo mine > README.md; git commit -qm mine README.md');
    box.go();
    await closed;
    expect([subjects(box), box.sh('git status --porcelain')]).toEqual([['mine', 'start'], '']);
  });

  test('one that holds the proposed edits is taken back with them, and the summary says so', async () => {
    const box = Sandbox.repository({ a: 'old\n' });
    await run(box, one('echo new > a; git commit -qam task', { approve: true }));
    expect((await box.call('approve')).stdout).toContain('Put back HEAD');
    expect([subjects(box), box.sh('git status --porcelain')]).toEqual([['start'], ' M a\n']);
  });

  test('one on a branch that the task then left stays reachable', async () => {
    const box = Sandbox.repository();
    const { stdout } = await run(
      box,
      one('git commit -qm precious --allow-empty; git checkout -qb other HEAD^; false'),
    );
    expect(subjects(box, /refs\/knack\/[\w/-]+/.exec(stdout)[0])).toEqual(['precious', 'start']);
  });

  test('one that the user made later on the branch that the run left is a conflict', async () => {
    const box = Sandbox.repository();
    await run(box, one('git checkout -qb other'));
    box.sh('git checkout -q main; git commit -qm mine --allow-empty; git checkout -q other');
    expect((await box.call('rollback')).stdout).toContain('HEAD or the index has moved since');
    expect(subjects(box, 'main')).toEqual(['mine', 'start']);
  });
});

test('uncommitted work that a task destroys outside writes can be had back', async () => {
  const box = Sandbox.repository({ 'app/a': '' });
  box.write({ 'README.md': 'mine', notes: 'mine too' });
  const { stdout } = await run(box, one('git checkout -q README.md; rm notes; false', { writes: 'app' }));
  await box.call('apply', /what was there: knack apply (\S+)/.exec(stdout)[1]);
  expect([box.read('README.md'), box.read('notes')]).toEqual(['mine', 'mine too']);
});

test.each(['mv app/.env settings', 'mv app/.env README.md', 'mv app/dist built', 'mv app renamed'])(
  'an ignored file survives the rollback of `%s`',
  async (script) => {
    const box = Sandbox.repository({ '.gitignore': '.env\ndist/\n', 'app/a': '' });
    box.write({ 'app/.env': 'A=1', 'app/dist/main.js': 'built' });
    const before = box.picture();
    expect((await run(box, one(`${script}; false`))).stdout).toContain('rolled-back');
    expect(box.picture()).toEqual(before);
  },
);

test('a new file is not taken for an ignored one that was deleted', async () => {
  const box = Sandbox.repository({ '.gitignore': '.env\n' });
  box.write({ '.env': 'A=1' });
  await run(box, one('rm .env; echo other > made; false'));
  expect([box.has('.env'), box.has('made')]).toEqual([false, false]);
});

test('a finished run that a task started is compensated in its turn', async () => {
  const box = Sandbox.repository();
  const noting = (id, script = `echo ${id} >> log`) => ({
    id,
    run: script,
    undo: `echo ${id} >> $OUT/marks`,
  });
  const inner = box.workflow({ tasks: [noting('inner')] }, 'inner.yaml');
  await run(box, { tasks: [noting('a'), noting('b', `node ${KNACK} run ${inner}`), noting('c')] });
  expect((await box.callJson('rollback')).status).toBe('rolled-back');
  expect([box.marks(), box.has('log')]).toEqual([['c', 'inner', 'b', 'a'], false]);
});

test("a resume does not make an edit twice that the dead run's command made late, and keeps the user's", async () => {
  const box = Sandbox.repository({ log: '' });
  const first = box.start([
    'run',
    box.workflow(one(`${pauseAt('paused')}; echo a >> log; echo >> $OUT/done`)),
  ]);
  await box.marked('paused');
  await first.kill();
  box.go();
  await box.marked('done');
  const journal = join((await box.callJson('show')).folder, 'journal.jsonl');
  // The worst moment to die: the command runs, and its process is not yet on record.
  writeFileSync(journal, readFileSync(journal, 'utf8').replace(/^.*"process-started".*\n/m, ''));
  utimesSync(journal, 1, 1);
  box.write({ 'README.md': 'mine' });
  expect((await box.callJson('resume')).status).toBe('succeeded');
  expect([box.read('log'), box.read('README.md')]).toEqual(['a\n', 'mine']);
});

test('an approval does not hold for work that is done again', async () => {
  const box = Sandbox.repository();
  const flow = (word) => ({
    tasks: [
      { id: 'a', run: `echo ${word} > a` },
      { id: 'ask', approve: true },
      { id: 'b', run: 'cat a >> $OUT/marks' },
    ],
  });
  await run(box, flow('shown'));
  box.workflow(flow('unseen'));
  expect([(await box.call('approve')).status, box.marks()]).toEqual([3, []]);
  expect([(await box.call('approve')).status, box.marks()]).toEqual([0, ['unseen']]);
});

test('--no-rollback keeps to a copy that the workflow asks for', async () => {
  const box = Sandbox.repository();
  const { status } = await run(
    box,
    one('echo x > README.md; false', { isolation: 'worktree' }),
    '--no-rollback',
  );
  expect([status, box.read('README.md')]).toEqual([1, 'hello\n']);
});

test("secrets of a workflow's env and inputs reach no artifact and no shown diff", async () => {
  const box = Sandbox.repository();
  const script = 'echo "$DEPLOY_TOKEN" ${{ inputs.password }} | tee a > $KNACK_ARTIFACTS/note';
  const more = { env: { DEPLOY_TOKEN: 'plumtree' }, inputs: { password: null }, approve: true };
  const { text } = await run(box, one(script, more), '--input', 'password=peachpit');
  expect(text).toContain('+[REDACTED] [REDACTED]');
  expect(box.sh('cat .git/knack/runs/*/artifacts/a/note')).toBe('[REDACTED] [REDACTED]\n');
});
