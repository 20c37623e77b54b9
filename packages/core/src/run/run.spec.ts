import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Sandbox } from '../../../../tools/testing/sandbox';
import { defineTask, resumeWorkflow, rollbackWorkflow, runWorkflow } from '../public';

const task = (id, rest = {}) => ({ id, execute() {}, ...rest });
const failing = (id, rest = {}) => task(id, { execute: () => Promise.reject(new Error('boom')), ...rest });
const run = (tasks, options = {}) => runWorkflow({ name: 'demo', tasks }, options);
const statuses = ({ tasks }) => Object.fromEntries(tasks.map(({ id, status }) => [id, status]));
const aborted = (signal) => new Promise((resolve) => signal.addEventListener('abort', resolve));

describe('the graph', () => {
  test.each([
    [[task('a'), task('a')], 'two tasks have the id "a"'],
    [[task('a', { needs: ['b'] })], 'task "a" needs "b", which does not exist'],
    [[task('a', { needs: ['a'] })], 'a -> a'],
    [
      [task('x', { needs: ['a'] }), task('a', { needs: ['b'] }), task('b', { needs: ['a'] })],
      'cycle: a -> b -> a',
    ],
    [[{ id: 'a' }], 'task "a" has no execute function'],
    [[task('a', { needs: 'b' })], 'must be a list of ids'],
  ])('is checked before anything runs: %#', async (tasks, message) => {
    const execute = jest.fn();
    await expect(run([task('first', { execute }), ...tasks])).rejects.toThrow(message);
    expect(execute).not.toHaveBeenCalled();
  });

  test('runs by priority among the tasks that are ready, and otherwise as listed', async () => {
    const order = [];
    const noting = (id, rest = {}) => task(id, { execute: () => void order.push(id), ...rest });
    const tasks = [
      noting('a'),
      noting('b', { priority: 5 }),
      noting('c'),
      noting('d', { priority: 9, needs: ['a'] }),
      noting('e', { priority: -1 }),
    ];
    await run(tasks, { concurrency: 1 });
    expect(order).toEqual(['b', 'a', 'd', 'c', 'e']);
  });

  test('keeps to the concurrency, and reaches it', async () => {
    let running = 0;
    let most = 0;
    const execute = async () => {
      most = Math.max(most, ++running);
      await sleep(1);
      running--;
    };
    await run(
      Array.from({ length: 12 }, (_, index) => task(`t${index}`, { execute })),
      { concurrency: 3 },
    );
    expect(most).toBe(3);
  });

  test('runs a chain of 20,000 tasks', async () => {
    const tasks = Array.from({ length: 20_000 }, (_, index) =>
      task(`t${index}`, { needs: index ? [`t${index - 1}`] : [] }),
    );
    expect((await run(tasks)).tasks.every(({ status }) => status === 'succeeded')).toBe(true);
  });

  test('takes any text as an id', async () => {
    const { stateDir } = new Sandbox();
    const ids = ['__proto__', 'constructor', '../../up', 'a b'];
    const result = await run(
      ids.map((id) => task(id, { execute: ({ logger }) => logger.info(id) })),
      { stateDir },
    );
    expect(result.tasks.map(({ logFile }) => readFileSync(logFile, 'utf8'))).toEqual(
      ids.map((id) => `[info] ${id}\n`),
    );
    expect(result.tasks.every(({ logFile }) => logFile.startsWith(join(result.folder, 'logs')))).toBe(true);
  });
});

describe('a task', () => {
  test('sees the run, its inputs and earlier results', async () => {
    const { root } = new Sandbox();
    let seen;
    const first = task('first', { execute: () => ({ outputs: { slot: 7 }, artifacts: ['a.txt'] }) });
    const second = task('second', {
      needs: ['first'],
      execute({ runId, cwd, env, inputs, results }) {
        seen = {
          runId,
          cwd,
          colour: env.COLOUR,
          marked: env.KNACK_RUN_ID,
          inputs,
          slot: results.first.outputs.slot,
        };
      },
    });
    const result = await run([first, second], { cwd: root, env: { COLOUR: 'red' }, inputs: { size: 2 } });
    const { runId } = result;
    expect(seen).toEqual({ runId, cwd: root, colour: 'red', marked: runId, inputs: { size: 2 }, slot: 7 });
    expect(result.tasks[0]).toMatchObject({ status: 'succeeded', artifacts: ['a.txt'], attempts: 1 });
    expect(result.folder).toBeUndefined();
  });

  test('is skipped by its condition, and what needs it still runs', async () => {
    const result = await run([failing('a', { condition: () => false }), task('b', { needs: ['a'] })]);
    expect(statuses(result)).toEqual({ a: 'skipped', b: 'succeeded' });
  });

  test('fails on a precondition before it has any effect', async () => {
    const execute = jest.fn();
    const preconditions = [{ description: 'the tree is clean', check: async () => false }];
    const result = await run([task('a', { execute, preconditions, irreversible: true })]);
    expect(result).toMatchObject({
      status: 'failed',
      error: { message: expect.stringContaining('the tree is clean') },
    });
    expect(execute).not.toHaveBeenCalled();
  });

  test('is retried with growing pauses, and not at all by default', async () => {
    const pauses = [];
    const onEvent = (event) => event.type === 'task-retrying' && pauses.push(event.delayMs);
    const result = await run([failing('a', { retry: { times: 4, delayMs: 1, factor: 3, maxDelayMs: 10 } })], {
      onEvent,
    });
    expect(pauses).toEqual([1, 3, 9, 10]);
    expect(result.tasks[0].attempts).toBe(5);
    expect((await run([failing('a')])).tasks[0].attempts).toBe(1);
  });

  test('that finishes after its time-out has failed, and is undone', async () => {
    const rollback = jest.fn();
    const result = await run([
      task('a', { timeoutMs: 5, execute: ({ signal }) => aborted(signal).then(() => {}), rollback }),
    ]);
    expect(result.tasks[0].error.message).toBe('timed out after 5 ms');
    expect(rollback).toHaveBeenCalledTimes(1);
  });

  test.each([undefined, null, 'text', 0])('may throw %p', async (thrown) => {
    expect(statuses(await run([task('a', { execute: () => Promise.reject(thrown) })]))).toEqual({
      a: 'failed',
    });
  });

  test('fails clearly if its outputs cannot be journaled', async () => {
    const result = await run([task('a', { execute: () => ({ outputs: { big: 1n } }) })], {
      stateDir: new Sandbox().stateDir,
    });
    expect(result.error.message).toContain('its outputs cannot be stored as JSON');
  });

  test('reports its time and memory, and the run their totals', async () => {
    const spin = () => {
      for (const start = process.cpuUsage(); process.cpuUsage(start).user < 20_000;);
    };
    const { tasks, metrics } = await run([
      task('a', { execute: spin }),
      task('b', { execute: spin, needs: ['a'] }),
    ]);
    expect(tasks[0].metrics.cpuMs).toBeGreaterThanOrEqual(20);
    expect(metrics.cpuMs).toBeCloseTo(tasks[0].metrics.cpuMs + tasks[1].metrics.cpuMs);
    expect(metrics.peakMemoryBytes).toBe(tasks[1].metrics.peakMemoryBytes);
    expect(metrics.wallMs).toBeGreaterThanOrEqual(tasks[0].metrics.wallMs + tasks[1].metrics.wallMs);
  });
});

describe('a failure', () => {
  test('stops the running tasks, waits for them, and then compensates in reverse order', async () => {
    const log = [];
    const undoable = (id, rest = {}) =>
      defineTask({
        id,
        execute: () => ({ rollbackData: { id } }),
        rollback: (context, { rollbackData }) =>
          void log.push(`undo ${rollbackData.id} ${context.signal.aborted}`),
        ...rest,
      });
    const result = await run([
      undoable('a'),
      undoable('b', { needs: ['a'] }),
      undoable('slow', {
        needs: ['b'],
        async execute({ signal }) {
          await aborted(signal);
          await sleep(10);
          log.push('slow ends');
          return { rollbackData: { id: 'slow' } };
        },
      }),
      undoable('polite', {
        needs: ['b'],
        execute: ({ signal }) => aborted(signal).then(() => signal.throwIfAborted()),
      }),
      undoable('bad', { needs: ['b'], execute: () => Promise.reject(new Error('boom')) }),
      undoable('never', { needs: ['bad'] }),
    ]);
    expect(log).toEqual(['slow ends', 'undo slow false', 'undo b false', 'undo a false']);
    expect(result).toMatchObject({ status: 'rolled-back', error: { message: 'task "bad" failed: boom' } });
    expect(statuses(result)).toMatchObject({ polite: 'cancelled', bad: 'failed', never: 'pending' });
  });

  test('that returns rollback data is compensated too', async () => {
    const rollback = jest.fn();
    await run([task('a', { execute: () => ({ error: new Error('half'), rollbackData: [1] }), rollback })]);
    expect(rollback.mock.calls[0][1]).toMatchObject({ status: 'failed', rollbackData: [1] });
  });

  test('names a compensation that fails, and still runs the others', async () => {
    const rollback = jest.fn();
    const broken = () => Promise.reject(new Error('no way back'));
    const result = await run([
      task('a', { rollback }),
      task('b', { needs: ['a'], rollback: broken }),
      failing('c', { needs: ['b'] }),
    ]);
    expect(result).toMatchObject({
      status: 'partially-rolled-back',
      remains: ['task "b" could not be undone: no way back'],
    });
    expect(rollback).toHaveBeenCalledTimes(1);
  });

  test('names an irreversible task that began, and not one that did not', async () => {
    const result = await run([
      task('mail', { irreversible: true }),
      failing('b', { needs: ['mail'] }),
      task('late', { needs: ['b'], irreversible: true }),
    ]);
    expect(result).toMatchObject({
      status: 'partially-rolled-back',
      remains: ['task "mail" is irreversible'],
    });
  });

  test('is left standing with rollback off, and can then be resumed or rolled back', async () => {
    const { stateDir } = new Sandbox();
    const log = [];
    const first = task('a', {
      execute: () => ({ rollbackData: log.push('a') }),
      rollback: (_, { rollbackData }) => void log.push(`undo ${rollbackData}`),
    });
    expect((await run([first, failing('b', { needs: ['a'] })], { stateDir, rollback: false })).status).toBe(
      'failed',
    );
    const mended = { name: 'demo', tasks: [first, task('b', { needs: ['a'] })] };
    expect((await resumeWorkflow(mended, { stateDir })).status).toBe('succeeded');
    expect((await rollbackWorkflow(mended, { stateDir })).status).toBe('rolled-back');
    expect((await rollbackWorkflow(mended, { stateDir })).status).toBe('rolled-back');
    expect(log).toEqual(['a', 'undo 1']);
  });

  test("follows from the caller's abort", async () => {
    const controller = new AbortController();
    const rollback = jest.fn();
    const tasks = [
      task('a', { rollback, execute: () => controller.abort(new Error('enough')) }),
      task('b', { needs: ['a'] }),
    ];
    const result = await run(tasks, { signal: controller.signal });
    expect(result).toMatchObject({ status: 'rolled-back', error: { message: 'enough' } });
    expect(statuses(result).b).toBe('pending');
  });
});

describe('hooks', () => {
  test('run around the run and each task, by priority, where their condition holds', async () => {
    const log = [];
    const note = (name) => (event) => void log.push(`${name} ${event.phase} ${event.task?.id ?? ''}`.trim());
    const all = (name) => ({
      beforeRun: note(name),
      beforeTask: note(name),
      afterTask: note(name),
      afterRun: note(name),
    });
    const hooks = [
      all('low'),
      { ...all('high'), priority: 1, condition: (event) => event.task?.tags?.includes('x') },
    ];
    await run([task('a'), task('b', { needs: ['a'], tags: ['x'] })], { hooks });
    expect(log).toEqual([
      'low beforeRun',
      'low beforeTask a',
      'low afterTask a',
      'high beforeTask b',
      'low beforeTask b',
      'high afterTask b',
      'low afterTask b',
      'low afterRun',
    ]);
  });

  test('that throw harm neither the run nor the other hooks', async () => {
    const boom = () => {
      throw new Error('boom');
    };
    const afterTask = jest.fn();
    const hooks = [
      { name: 'bad', beforeTask: boom, afterTask: async () => boom(), afterRun: boom },
      { condition: boom, beforeRun() {} },
      { afterTask },
    ];
    const result = await run([task('a')], { hooks, onEvent: boom, stateDir: new Sandbox().stateDir });
    expect(result.status).toBe('succeeded');
    expect(result.warnings).toEqual(
      expect.arrayContaining([
        'The beforeTask hook "bad" failed: boom',
        'The afterRun hook "bad" failed: boom',
      ]),
    );
    expect(afterTask).toHaveBeenCalledTimes(1);
  });
});

describe('a run on disk', () => {
  const lines = (file) =>
    readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));

  test("has journaled a task's start, and the end of what it needs, before the task executes", async () => {
    const { stateDir } = new Sandbox();
    let seen;
    const execute = ({ runId }) => void (seen = lines(join(stateDir, 'runs', runId, 'journal.jsonl')));
    await run([task('a'), task('b', { needs: ['a'], execute })], { stateDir });
    expect(seen.map(({ type, task }) => `${type} ${task}`).slice(1)).toEqual([
      'task-started a',
      'task-finished a',
      'task-started b',
    ]);
    expect(seen[0]).toMatchObject({ type: 'run-started', version: 1 });
  });

  test('has a structured log with the run and task ids, and no secrets', async () => {
    const { stateDir } = new Sandbox();
    const secret = ['hunter2', 'hunter2', '42'].join('-');
    const execute = ({ logger }) => logger.warn(`using ${secret}`, { size: 3, copy: secret });
    const { folder, runId } = await run([task('a', { execute })], {
      stateDir,
      env: { API_TOKEN: secret },
      inputs: { password: secret },
    });
    expect(lines(join(folder, 'log.jsonl'))).toContainEqual(
      expect.objectContaining({ runId, taskId: 'a', size: 3, level: 40 }),
    );
    for (const file of ['log.jsonl', 'journal.jsonl', 'logs/a.log'])
      expect(readFileSync(join(folder, file), 'utf8')).not.toContain(secret);
  });

  test('keeps large values out of the journal, and whole', async () => {
    const { stateDir } = new Sandbox();
    const rollbackData = 'x'.repeat(500_000);
    const rollback = jest.fn();
    const workflow = { name: 'demo', tasks: [task('a', { execute: () => ({ rollbackData }), rollback })] };
    const { folder } = await runWorkflow(workflow, { stateDir });
    expect(readFileSync(join(folder, 'journal.jsonl')).length).toBeLessThan(5000);
    await rollbackWorkflow(workflow, { stateDir });
    expect(rollback.mock.calls[0][1].rollbackData).toBe(rollbackData);
  });
});
