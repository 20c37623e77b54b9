import { Sandbox } from '../../../tools/testing/sandbox';
import { noting } from '../test/tasks';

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
