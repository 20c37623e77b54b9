import { Sandbox } from '../../../../tools/testing/sandbox';
import { run, task } from '../../test/tasks';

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
