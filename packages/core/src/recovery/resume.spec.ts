import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Sandbox } from '../../../../tools/testing/sandbox';
import { run, task } from '../../test/tasks';
import { rollbackWorkflow, runWorkflow } from '../public';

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
