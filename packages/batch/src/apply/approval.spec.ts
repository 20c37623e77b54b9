import { Sandbox } from '../../../../tools/testing/sandbox';
import { noting } from '../../../../tools/testing/tasks';

describe('approval', () => {
  test('a task shows the diff, waits without blocking, and goes on without repeating', async () => {
    const box = Sandbox.repository();
    const waiting = await box.call(
      'run',
      box.workflow({ tasks: [noting('a'), { id: 'ask', approve: 'Publish?' }, noting('b')] }),
    );
    expect(waiting).toMatchObject({
      status: 3,
      stdout: expect.stringMatching(/\+\+\+ b\/log\n.*\n\+a\n[^]*Publish\?/),
    });
    expect((await box.call('resume')).status).toBe(3);
    expect(
      (await box.call('run', box.workflow({ tasks: [{ id: 'x', run: 'touch other' }] }, 'other.yaml')))
        .status,
    ).toBe(0);
    const { runId, status } = await box.callJson('approve');
    expect([status, box.marks()]).toEqual(['succeeded', ['a', 'b']]);
    await box.call('rollback', runId);
    expect(box.sh('git status --porcelain')).toBe('?? other\n');
  });

  test('on a workflow holds a patch and no edits', async () => {
    const box = Sandbox.repository();
    const file = box.workflow({
      approve: true,
      tasks: [noting('a')],
      verify: [{ run: 'echo check >> $OUT/marks' }],
    });
    expect(await box.call('run', file)).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('+++ b/log'),
    });
    expect(box.has('log')).toBe(false);
    expect(await box.callJson('approve')).toMatchObject({
      status: 'succeeded',
      tasks: [{ id: 'a', status: 'succeeded' }],
    });
    expect([box.read('log'), box.marks()]).toEqual(['a\n', ['a', 'check']]);
    expect(await box.call('approve')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('is not waiting'),
    });
  });

  test('is refused by a rollback, and never overwrites what was typed meanwhile', async () => {
    const box = Sandbox.repository();
    const file = box.workflow({ approve: true, tasks: [noting('a')] });
    await box.call('run', file);
    expect([(await box.call('rollback')).status, box.marks()]).toEqual([0, ['a', 'undo a']]);
    await box.call('run', file);
    box.write({ log: 'mine' });
    expect((await box.callJson('approve')).error.message).toContain(
      'log has changed since these edits were made',
    );
    expect(box.read('log')).toBe('mine');
  });
});
