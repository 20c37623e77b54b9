import { appendFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { isRunning, pauseAt, Sandbox, until } from '../../../tools/testing/sandbox';
import { noting, THREE } from '../../../tools/testing/tasks';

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
    box.go();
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
    box.go();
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
    box.go();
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
    box.go();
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
