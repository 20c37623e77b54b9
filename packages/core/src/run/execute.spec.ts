import { Sandbox } from '../../../../tools/testing/sandbox';
import { aborted, failing, run, statuses, task } from '../../test/tasks';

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
