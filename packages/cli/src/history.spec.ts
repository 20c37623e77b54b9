import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pauseAt, Sandbox } from '../../../tools/testing/sandbox';

const flow = (box, run, rest = {}) => box.workflow({ tasks: [{ id: 'edit', run }], ...rest });
const size = (box) => Number(box.sh(`du -sk ${box.stateDir}`).split('\t')[0]);

test('the diff of a run that changed nothing says so, and names the run', async () => {
  const box = Sandbox.repository();
  const { runId } = await box.callJson('run', flow(box, 'true'));
  expect(await box.call('diff')).toMatchObject({
    stdout: '',
    stderr: expect.stringContaining(`Run ${runId} changed no files.`),
  });
});

test('a check that its repair has just passed says so, and shows no time', async () => {
  const box = Sandbox.repository();
  const { stdout } = await box.call('run', box.workflow({ tasks: [{ id: 'repair', fix: { run: 'true' } }] }));
  expect(stdout).toMatch(/ok +verify true +passed on this very tree before/);
});

test('the rollback of a repair that changed nothing says so, and claims no pass', async () => {
  const box = Sandbox.repository();
  await box.call('run', box.workflow({ tasks: [{ id: 'repair', fix: { run: 'true' } }] }));
  const { stdout } = await box.call('rollback');
  expect(stdout).toContain('No files changed.');
  expect(stdout).not.toContain('Passed:');
});

test('runs, show, diff and logs tell what a run did', async () => {
  const box = Sandbox.repository();
  const run = await box.call(
    'run',
    flow(box, 'echo world >> README.md; printf "said \\033[31mred\\033]0;title\\007\\n"'),
  );
  const [{ runId }] = await box.callJson('runs');
  expect(run.stdout).toMatch(
    /ok +edit +\d+ ms\n {2}Changed 1 file:\n {4}M README.md\n[^]*Logs: .git\/knack\/runs\//,
  );
  expect(run.text).not.toContain('\x1b');
  expect((await box.call('runs')).stdout).toMatch(new RegExp(`^${runId} +succeeded .* 1 file +flow\n$`));
  expect(await box.callJson('show', runId.slice(-7))).toMatchObject({
    runId,
    changes: [{ path: 'README.md', kind: 'modified' }],
  });
  expect((await box.call('diff')).stdout).toContain('@@ -1,1 +1,2 @@\n hello\n+world\n');
  expect((await box.call('logs', '--task=edit')).stdout).toMatch(/\nsaid red\n$/);
  expect(await box.call('show', 'nope')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('There is no run "nope"'),
  });
  expect([box.sh('git status --porcelain'), statSync(box.stateDir).mode & 0o777]).toEqual([
    ' M README.md\n',
    0o700,
  ]);
});

test('a rollback spares a conflict, and --force keeps it in a rescue', async () => {
  const box = Sandbox.repository();
  await box.call('run', flow(box, 'echo task >> README.md; touch made'));
  box.sh('echo mine >> README.md');
  expect(await box.call('rollback')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('README.md has changed since'),
  });
  expect([box.read('README.md'), box.has('made')]).toEqual(['hello\ntask\nmine\n', false]);
  const [{ restores }] = (await box.callJson('rollback', '--force')).projects;
  expect(box.read('README.md')).toBe('hello\n');
  await box.call('apply', restores[0].rescue, '--into', '../saved');
  expect(box.read('../saved/README.md')).toBe('hello\ntask\nmine\n');
});

test("a failed run's attempt can be seen and applied, and that undone", async () => {
  const box = Sandbox.repository();
  await box.call('run', flow(box, 'echo try > made', { verify: [{ run: 'test ! -e made' }] }));
  expect((await box.call('diff')).stdout).toContain('+try');
  expect([(await box.call('apply')).status, box.read('made')]).toEqual([0, 'try\n']);
  expect([(await box.call('rollback')).status, box.has('made')]).toEqual([0, false]);
});

test('--no-rollback leaves a failed run to be mended and resumed', async () => {
  const box = Sandbox.repository({ ready: 'no' });
  const tasks = [
    { id: 'a', run: 'echo a >> log' },
    { id: 'b', run: 'echo b >> log; grep -q yes ready' },
  ];
  expect((await box.callJson('run', box.workflow({ tasks }), '--no-rollback')).status).toBe('failed');
  box.write({ ready: 'yes' });
  expect([(await box.callJson('resume')).status, box.read('log')]).toEqual(['succeeded', 'a\nb\n']);
  await box.call('rollback');
  expect(box.sh('git status --porcelain')).toBe(' M ready\n');
});

test('gc frees finished runs, and keeps unfinished ones and rescues usable', async () => {
  const box = Sandbox.repository();
  await box.call('run', flow(box, 'echo typed > precious; false'));
  const [{ rescue }] = (await box.callJson('show')).projects[0].restores;
  const waiting = (
    await box.callJson(
      'run',
      box.workflow({ approve: true, tasks: [{ id: 'a', run: 'echo ok > approved' }] }, 'ask.yaml'),
    )
  ).runId;
  for (const run of ['head -c 5000000 /dev/urandom > big', 'rm big']) await box.call('run', flow(box, run));
  const dying = box.start(['run', flow(box, `echo half > README.md; ${pauseAt('paused')}`)]);
  await box.marked('paused');
  await dying.kill();

  expect(size(box)).toBeGreaterThan(4500);
  expect(await box.callJson('gc', '--keep=1')).toMatchObject({ removedRuns: 3, keptRuns: 2, keptRescues: 2 });
  expect(size(box)).toBeLessThan(1000);
  for (const args of [['rollback'], ['approve', waiting], ['apply', rescue]])
    expect(await box.call(...args)).toMatchObject({ status: 0 });
  expect(['README.md', 'approved', 'precious'].map((file) => box.read(file))).toEqual([
    'hello\n',
    'ok\n',
    'typed\n',
  ]);
});

test('retention bounds the state folder by itself', async () => {
  const box = Sandbox.repository({ '.knack/config.json': '{ "retention": { "runs": 2 } }' });
  const file = flow(box, 'head -c 1000000 /dev/urandom > big');
  for (let run = 0; run < 6; run++) await box.call('run', file);
  expect(readdirSync(join(box.stateDir, 'runs'))).toHaveLength(2);
  expect(size(box)).toBeLessThan(4000);
  expect((await box.call('rollback')).status).toBe(0);
});

test.each([
  [
    'the tree is past the limit',
    '{ "snapshots": { "maxMegabytes": 1 } }',
    {},
    'pass the limit of 1 MB at big',
  ],
  ['the state folder cannot be written', '{}', { KNACK_STATE_DIR: '/dev/null/state' }, 'Set KNACK_STATE_DIR'],
])('a run does not start if %s', async (_, config, env, message) => {
  const box = Sandbox.repository({ '.knack/config.json': config, big: Buffer.alloc(2e6) });
  Object.assign(box.env, env);
  expect(await box.call('run', flow(box, 'touch made'))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(message),
  });
  expect(box.has('made')).toBe(false);
});

test('a state folder inside the tree stays out of git and out of rollbacks', async () => {
  const box = Sandbox.repository();
  box.env.KNACK_STATE_DIR = box.path('state');
  expect((await box.callJson('run', flow(box, 'touch made; false'))).status).toBe('rolled-back');
  expect([box.sh('git status --porcelain'), (await box.callJson('runs')).length]).toEqual(['', 1]);
});

test('a journal of a later format is refused, not misread', async () => {
  const box = Sandbox.repository();
  const { runId, folder } = await box.callJson('run', flow(box, 'touch made'));
  box.sh(`sed -i.old '1s/"version":1/"version":2/' ${folder}/journal.jsonl`);
  expect(await box.call('rollback', runId)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Upgrade nx-knack'),
  });
});

test('a rollback does not take an earlier run for a latest one that it cannot read', async () => {
  const box = Sandbox.repository();
  const first = await box.callJson('run', flow(box, 'touch one'));
  const second = await box.callJson('run', flow(box, 'touch two'));
  box.sh(`sed -i.old '2s/^/!/' ${second.folder}/journal.jsonl`);
  const { status, stderr } = await box.call('rollback');
  expect([status, box.has('one'), box.has('two')]).toEqual([1, true, true]);
  expect(stderr).toMatch(/journal\.jsonl:2: .* may be the latest run/);
  expect([(await box.call('rollback', first.runId)).status, box.has('one')]).toEqual([0, false]);
});

test('gc frees what removed git worktrees left, and their rescues only when asked', async () => {
  const box = Sandbox.repository();
  box.sh('head -c 3000000 /dev/urandom > big; git add -A; git commit -qm big');
  for (const [name, script, rest] of [
    ['one', 'touch made', { isolation: 'worktree' }],
    ['two', 'echo typed > precious; false'],
  ]) {
    box.sh(`git worktree add -q ../${name}`);
    await box.callIn(`../${name}`, 'run', flow(box, script, rest));
    box.sh(`git worktree remove --force ../${name}`);
  }
  expect(await box.callJson('gc')).toMatchObject({ removedWorktrees: 1 });
  expect(readdirSync(join(box.stateDir, 'runs'))).toEqual([]);
  expect(size(box)).toBeLessThan(500);
  const rescues = () => box.sh('find .git/knack -name "*-rescue-1.json"');
  expect(rescues()).not.toBe('');
  await box.call('gc', '--rescues');
  expect(rescues()).toBe('');
});

test('rescues that grow large get a warning', async () => {
  const box = Sandbox.repository({ '.knack/config.json': { retention: { megabytes: 8 } } });
  const file = flow(box, 'head -c 1500000 /dev/urandom > big; false');
  expect((await box.call('run', file)).stdout).not.toContain('Rescues');
  expect((await box.call('run', file)).stdout).toMatch(/Rescues now take 3 MB.*knack gc --rescues/);
});

test('a piped diff has no control code, and --json has the exact one', async () => {
  const box = Sandbox.repository();
  await box.call('run', flow(box, "printf '\\033]0;title\\007\\n' > made"));
  expect(await box.call('diff')).toMatchObject({
    stdout: expect.stringContaining('+^[]0;title^G\n'),
    stderr: expect.stringContaining('--json has the exact one'),
  });
  expect((await box.callJson('diff')).diff).toContain('+\x1b]0;title\x07\n');
});

test('a log of many pieces is printed whole', async () => {
  const box = new Sandbox();
  await box.call('run', flow(box, 'yes "é, a line" | head -n 300000'));
  const { stdout } = box.knack('logs');
  expect(stdout.split('\n').filter((line) => line === 'é, a line')).toHaveLength(300_000);
});
