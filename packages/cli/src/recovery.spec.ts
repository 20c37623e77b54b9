import { appendFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { isRunning, KNACK, pauseAt, Sandbox, until } from '../../../tools/testing/sandbox';

const noting = (id, rest = '') => ({
  id,
  run: `echo ${id} >> $OUT/marks; echo ${id} >> log; ${rest}`,
  undo: `echo undo ${id} >> $OUT/marks`,
});
const THREE = { tasks: [noting('a'), noting('b', pauseAt('paused')), noting('c')] };
const go = (box) => box.write({ '../out/go': '' });
const journalOf = (box) => join(box.json('show').folder, 'journal.jsonl');

async function killed(workflow = THREE) {
  const box = Sandbox.repository({ 'flow.json': JSON.stringify(workflow) });
  const run = box.start(['run', 'flow.json']);
  const orphan = await box.marked('paused');
  await run.kill();
  return { box, orphan };
}

describe('after SIGKILL', () => {
  test('a new run stops and offers the ways on', async () => {
    const { box } = await killed();
    const { runId, status } = box.json('show');
    const second = box.knack('run', 'flow.json');
    expect([status, second.status, box.marks()]).toEqual(['interrupted', 1, ['a', 'b']]);
    for (const command of ['resume', 'rollback'])
      expect(second.stderr).toContain(`knack ${command} ${runId}`);
  });

  test('rollback ends what was left running, compensates, and lists what it took out of the tree', async () => {
    const { box, orphan } = await killed();
    box.write({ 'typed.txt': 'mine' });
    expect(isRunning(orphan)).toBe(true);
    const { status, stdout } = box.knack('rollback');
    expect([status, isRunning(orphan), box.sh('git status --porcelain')]).toEqual([0, false, '']);
    expect(box.marks()).toEqual(['a', 'b', 'undo b', 'undo a']);
    expect(stdout).toContain('typed.txt');
    box.knack('apply', /knack apply (\S+)/.exec(stdout)[1]);
    expect(box.read('typed.txt')).toBe('mine');
  });

  test('resume repeats no finished task and sets the unfinished one back, however often it dies', async () => {
    const { box, orphan } = await killed();
    appendFileSync(journalOf(box), '{"type":"task-fini');
    const second = box.start(['resume']);
    await until(() => box.marks('paused').length === 2);
    expect(isRunning(orphan)).toBe(false);
    await second.kill();
    box.sh(`kill ${box.marks('paused')[1]}`);
    go(box);
    expect(box.json('resume').status).toBe('succeeded');
    expect(box.read('log')).toBe('a\nb\nc\n');
    expect(box.marks()).toEqual(['a', 'b', 'undo b', 'b', 'undo b', 'b', 'c']);
  });

  test('resume reruns a task whose definition changed and what depends on it, and keeps that edit', async () => {
    const flow = (first) => ({
      concurrency: 1,
      tasks: [
        first,
        noting('b'),
        { ...noting('free'), needs: [], run: 'echo free >> $OUT/marks' },
        { id: 'last', needs: ['b', 'free'], run: pauseAt('paused') },
      ],
    });
    const { box, orphan } = await killed(flow(noting('a')));
    box.sh(`kill ${orphan}`);
    box.write({ 'flow.json': JSON.stringify(flow(noting('a', 'echo new >> log'))) });
    go(box);
    expect(box.json('resume').status).toBe('succeeded');
    expect(box.marks()).toEqual(['a', 'b', 'free', 'undo b', 'undo a', 'a', 'b']);
    expect(box.read('log')).toBe('a\nnew\nb\n');
    box.knack('rollback');
    expect(box.sh('git status --porcelain')).toBe(' M flow.json\n');
  });

  test('resume keeps what was typed after the run died', async () => {
    const { box, orphan } = await killed({ tasks: [{ id: 'a', run: pauseAt('paused') }] });
    box.sh(`kill ${orphan}`);
    utimesSync(journalOf(box), 1, 1);
    box.write({ 'README.md': 'mine' });
    go(box);
    expect(box.knack('resume').stdout).toContain('Changed after the run died, and kept: README.md');
    expect(box.read('README.md')).toBe('mine');
  });

  test('abandon keeps the tree, and lets the next run start', async () => {
    const { box } = await killed();
    expect(box.knack('abandon').status).toBe(0);
    expect(box.knack('run', box.workflow({ tasks: [noting('next')] })).status).toBe(0);
    expect(box.read('log')).toBe('a\nb\nnext\n');
  });

  test('a secret input is not stored, and is asked for again', async () => {
    const box = Sandbox.repository();
    const token = ['very', 'private', '12345'].join('-');
    const run = box.start([
      'run',
      box.workflow({
        inputs: { token: null },
        tasks: [{ id: 'a', run: `echo \${{ inputs.token }}; ${pauseAt('paused')}` }],
      }),
      `--input=token=${token}`,
    ]);
    await box.marked('paused');
    await run.kill();
    go(box);
    expect(box.run('grep', ['-r', token, box.stateDir]).status).toBe(1);
    expect(box.knack('resume')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--input token='),
    });
    expect(box.knack('resume', `--input=token=${token}`).status).toBe(0);
  });
});

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s ends the commands, and rolls back', async (signal) => {
  const box = Sandbox.repository();
  const run = box.start(['run', box.workflow(THREE)]);
  const child = await box.marked('paused');
  expect(await run.kill(signal)).toBe(1);
  expect([isRunning(child), box.has('log'), box.marks()]).toEqual([
    false,
    false,
    ['a', 'b', 'undo b', 'undo a'],
  ]);
  expect(box.json('show')).toMatchObject({
    status: 'rolled-back',
    error: { message: `stopped by ${signal}` },
  });
});

describe('in one tree', () => {
  test('two runs take turns, and a live one cannot be rolled back', async () => {
    const box = Sandbox.repository();
    const first = box.start(['run', box.workflow(THREE)]);
    await box.marked('paused');
    const second = box.start(['run', box.workflow({ tasks: [noting('second')] }, 'second.yaml')]);
    await until(() => second.output.text.includes('Waiting for run'));
    expect(box.json('runs').map(({ status }) => status)).toEqual(['running']);
    expect(box.knack('rollback')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('is still going'),
    });
    go(box);
    expect(await Promise.all([first.closed, second.closed])).toEqual([0, 0]);
    expect(box.read('log')).toBe('a\nb\nc\nsecond\n');
  });

  test('a nested run does not deadlock, and falls with its parent', () => {
    const box = Sandbox.repository();
    const inner = box.workflow({ tasks: [noting('inner')] }, 'inner.yaml');
    const result = box.json(
      'run',
      box.workflow({
        tasks: [
          { id: 'a', run: `node ${KNACK} run ${inner}` },
          { id: 'b', run: 'test ! -e log' },
        ],
      }),
    );
    expect([result.status, box.has('log'), box.json('runs').length]).toEqual(['rolled-back', false, 1]);
  });

  test('the latest run is per worktree, and a copied repository rolls back its own files', () => {
    const box = Sandbox.repository();
    box.knack('run', box.workflow({ tasks: [noting('a')] }));
    box.sh('cp -a . ../copy; git worktree add -q ../other');
    expect(box.knackIn('../other', 'rollback').status).toBe(2);
    expect(box.knackIn('../copy', 'rollback').status).toBe(0);
    expect([box.has('log'), box.has('../copy/log')]).toEqual([true, false]);
  });

  test('a folder that the repository ignores is a tree of its own', () => {
    const box = Sandbox.repository({ '.gitignore': 'scratch/\n' });
    box.write({ 'scratch/log': 'mine\n' });
    box.knackIn('scratch', 'run', box.workflow({ tasks: [noting('a', 'false')] }));
    expect(box.read('scratch/log')).toBe('mine\n');
  });
});

describe('approval', () => {
  test('a task shows the diff, waits without blocking, and goes on without repeating', () => {
    const box = Sandbox.repository();
    const waiting = box.knack(
      'run',
      box.workflow({ tasks: [noting('a'), { id: 'ask', approve: 'Publish?' }, noting('b')] }),
    );
    expect(waiting).toMatchObject({
      status: 3,
      stdout: expect.stringMatching(/\+\+\+ b\/log\n.*\n\+a\n[^]*Publish\?/),
    });
    expect(box.knack('resume').status).toBe(3);
    expect(
      box.knack('run', box.workflow({ tasks: [{ id: 'x', run: 'touch other' }] }, 'other.yaml')).status,
    ).toBe(0);
    const { runId, status } = box.json('approve');
    expect([status, box.marks()]).toEqual(['succeeded', ['a', 'b']]);
    box.knack('rollback', runId);
    expect(box.sh('git status --porcelain')).toBe('?? other\n');
  });

  test('on a workflow holds a patch and no edits', () => {
    const box = Sandbox.repository();
    const file = box.workflow({
      approve: true,
      tasks: [noting('a')],
      verify: [{ run: 'echo check >> $OUT/marks' }],
    });
    expect(box.knack('run', file)).toMatchObject({ status: 3, stdout: expect.stringContaining('+++ b/log') });
    expect(box.has('log')).toBe(false);
    expect(box.json('approve')).toMatchObject({
      status: 'succeeded',
      tasks: [{ id: 'a', status: 'succeeded' }],
    });
    expect([box.read('log'), box.marks()]).toEqual(['a\n', ['a', 'check']]);
    expect(box.knack('approve')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('is not waiting'),
    });
  });

  test('is refused by a rollback, and never overwrites what was typed meanwhile', () => {
    const box = Sandbox.repository();
    const file = box.workflow({ approve: true, tasks: [noting('a')] });
    box.knack('run', file);
    expect([box.knack('rollback').status, box.marks()]).toEqual([0, ['a', 'undo a']]);
    box.knack('run', file);
    box.write({ log: 'mine' });
    expect(box.json('approve').error.message).toContain('log has changed since these edits were made');
    expect(box.read('log')).toBe('mine');
  });
});

test('a gigabyte of output streams to disk in bounded memory', () => {
  const box = new Sandbox();
  const tasks = [
    { id: 'a', run: 'yes "an ordinary line of a build log, of the usual length" | head -c 1000000000' },
    { id: 'b', uses: './peak.mjs' },
  ];
  box.write({ '../peak.mjs': 'export default { execute() {} };' });
  const [flood, after] = box.json('run', box.workflow({ tasks })).tasks;
  expect(Number(box.sh(`wc -c < ${flood.logFile}`))).toBeGreaterThan(1e9);
  expect(after.metrics.peakMemoryBytes).toBeLessThan(300e6);
}, 180_000);
