import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pauseAt, Sandbox } from '../../../tools/testing/sandbox';

const flow = (box, run, rest = {}) => box.workflow({ tasks: [{ id: 'edit', run }], ...rest });
const size = (box) => Number(box.sh(`du -sk ${box.stateDir}`).split('\t')[0]);

test('runs, show, diff and logs tell what a run did', () => {
  const box = Sandbox.repository();
  const run = box.knack(
    'run',
    flow(box, 'echo world >> README.md; printf "said \\033[31mred\\033]0;title\\007\\n"'),
  );
  const [{ runId }] = box.json('runs');
  expect(run.stdout).toMatch(
    /ok +edit +\d+ ms\n {2}Changed 1 file:\n {4}M README.md\n[^]*Logs: .git\/knack\/runs\//,
  );
  expect(run.text).not.toContain('\x1b');
  expect(box.knack('runs').stdout).toMatch(new RegExp(`^${runId} +succeeded .* 1 file +flow\n$`));
  expect(box.json('show', runId.slice(-7))).toMatchObject({
    runId,
    changes: [{ path: 'README.md', kind: 'modified' }],
  });
  expect(box.knack('diff').stdout).toContain('@@ -1,1 +1,2 @@\n hello\n+world\n');
  expect(box.knack('logs', '--task=edit').stdout).toMatch(/\nsaid red\n$/);
  expect(box.knack('show', 'nope')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('There is no run "nope"'),
  });
  expect([box.sh('git status --porcelain'), statSync(box.stateDir).mode & 0o777]).toEqual([
    ' M README.md\n',
    0o700,
  ]);
});

test('a later run shows the time that is left', () => {
  const box = new Sandbox();
  const file = flow(box, 'test -e $OUT/once || sleep 2; touch $OUT/once');
  expect(box.knack('run', file).stderr).not.toContain('left');
  expect(box.knack('run', file).stderr).toMatch(/start +edit \(about \d+ s left\)/);
});

test('a rollback spares a conflict, and --force keeps it in a rescue', () => {
  const box = Sandbox.repository();
  box.knack('run', flow(box, 'echo task >> README.md; touch made'));
  box.sh('echo mine >> README.md');
  expect(box.knack('rollback')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('README.md has changed since'),
  });
  expect([box.read('README.md'), box.has('made')]).toEqual(['hello\ntask\nmine\n', false]);
  const [{ restores }] = box.json('rollback', '--force').projects;
  expect(box.read('README.md')).toBe('hello\n');
  box.knack('apply', restores[0].rescue, '--into', '../saved');
  expect(box.read('../saved/README.md')).toBe('hello\ntask\nmine\n');
});

test("a failed run's attempt can be seen and applied, and that undone", () => {
  const box = Sandbox.repository();
  box.knack('run', flow(box, 'echo try > made', { verify: [{ run: 'test ! -e made' }] }));
  expect(box.knack('diff').stdout).toContain('+try');
  expect([box.knack('apply').status, box.read('made')]).toEqual([0, 'try\n']);
  expect([box.knack('rollback').status, box.has('made')]).toEqual([0, false]);
});

test('--no-rollback leaves a failed run to be mended and resumed', () => {
  const box = Sandbox.repository({ ready: 'no' });
  const tasks = [
    { id: 'a', run: 'echo a >> log' },
    { id: 'b', run: 'echo b >> log; grep -q yes ready' },
  ];
  expect(box.json('run', box.workflow({ tasks }), '--no-rollback').status).toBe('failed');
  box.write({ ready: 'yes' });
  expect([box.json('resume').status, box.read('log')]).toEqual(['succeeded', 'a\nb\n']);
  box.knack('rollback');
  expect(box.sh('git status --porcelain')).toBe(' M ready\n');
});

test('gc frees finished runs, and keeps unfinished ones and rescues usable', async () => {
  const box = Sandbox.repository();
  box.knack('run', flow(box, 'echo typed > precious; false'));
  const [{ rescue }] = box.json('show').projects[0].restores;
  const waiting = box.json(
    'run',
    box.workflow({ approve: true, tasks: [{ id: 'a', run: 'echo ok > approved' }] }, 'ask.yaml'),
  ).runId;
  for (const run of ['head -c 5000000 /dev/urandom > big', 'rm big']) box.knack('run', flow(box, run));
  const dying = box.start(['run', flow(box, `echo half > README.md; ${pauseAt('paused')}`)]);
  await box.marked('paused');
  await dying.kill();

  expect(size(box)).toBeGreaterThan(4500);
  expect(box.json('gc', '--keep=1')).toMatchObject({ removedRuns: 3, keptRuns: 2, keptRescues: 2 });
  expect(size(box)).toBeLessThan(1000);
  expect(
    [['rollback'], ['approve', waiting], ['apply', rescue]].map((args) => box.knack(...args).status),
  ).toEqual([0, 0, 0]);
  expect(['README.md', 'approved', 'precious'].map((file) => box.read(file))).toEqual([
    'hello\n',
    'ok\n',
    'typed\n',
  ]);
});

test('retention bounds the state folder by itself', () => {
  const box = Sandbox.repository({ '.knack/config.json': '{ "retention": { "runs": 2 } }' });
  const file = flow(box, 'head -c 1000000 /dev/urandom > big');
  for (let run = 0; run < 6; run++) box.knack('run', file);
  expect(readdirSync(join(box.stateDir, 'runs'))).toHaveLength(2);
  expect(size(box)).toBeLessThan(4000);
  expect(box.knack('rollback').status).toBe(0);
});

test.each([
  [
    'the tree is past the limit',
    '{ "snapshots": { "maxMegabytes": 1 } }',
    {},
    'pass the limit of 1 MB at big',
  ],
  ['the state folder cannot be written', '{}', { KNACK_STATE_DIR: '/dev/null/state' }, 'Set KNACK_STATE_DIR'],
])('a run does not start if %s', (_, config, env, message) => {
  const box = Sandbox.repository({ '.knack/config.json': config, big: Buffer.alloc(2e6) });
  Object.assign(box.env, env);
  expect(box.knack('run', flow(box, 'touch made'))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(message),
  });
  expect(box.has('made')).toBe(false);
});

test('a state folder inside the tree stays out of git and out of rollbacks', () => {
  const box = Sandbox.repository();
  box.env.KNACK_STATE_DIR = box.path('state');
  expect(box.json('run', flow(box, 'touch made; false')).status).toBe('rolled-back');
  expect([box.sh('git status --porcelain'), box.json('runs').length]).toEqual(['', 1]);
});

test('a journal of a later format is refused, not misread', () => {
  const box = Sandbox.repository();
  const { runId, folder } = box.json('run', flow(box, 'touch made'));
  box.sh(`sed -i.old '1s/"version":1/"version":2/' ${folder}/journal.jsonl`);
  expect(box.knack('rollback', runId)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Upgrade nx-knack'),
  });
});

test('a rollback does not take an earlier run for a latest one that it cannot read', () => {
  const box = Sandbox.repository();
  const [first, second] = ['one', 'two'].map((name) => box.json('run', flow(box, `touch ${name}`)));
  box.sh(`sed -i.old '2s/^/!/' ${second.folder}/journal.jsonl`);
  const { status, stderr } = box.knack('rollback');
  expect([status, box.has('one'), box.has('two')]).toEqual([1, true, true]);
  expect(stderr).toMatch(/journal\.jsonl:2: .* may be the latest run/);
  expect([box.knack('rollback', first.runId).status, box.has('one')]).toEqual([0, false]);
});
