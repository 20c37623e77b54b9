import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Sandbox } from '../../../../tools/testing/sandbox';
import { run, task } from '../../test/tasks';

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
