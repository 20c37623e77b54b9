import { setTimeout as sleep } from 'node:timers/promises';
import { Sandbox } from '../../../../tools/testing/sandbox';
import { aborted, failing, run, statuses, task } from '../../test/tasks';
import { defineTask, resumeWorkflow, rollbackWorkflow } from '../public';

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
