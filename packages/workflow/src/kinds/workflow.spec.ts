import { Sandbox } from '../../../../tools/testing/sandbox';

const statuses = ({ tasks }) => Object.fromEntries(tasks.map(({ id, status }) => [id, status]));
const inner = {
  inputs: { name: null },
  tasks: [
    {
      id: 'a',
      run: 'echo hi ${{ inputs.name }} | tee made',
      undo: 'echo undo ${{ inputs.name }} >> $OUT/marks',
    },
  ],
  verify: [{ run: 'test -e made' }],
  outputs: { said: '${{ tasks.a.outputs.stdout }}' },
};
const run = (box, ...tasks) => {
  box.workflow(inner, 'inner.yaml');
  return box.callJson('run', box.workflow({ tasks: [{ id: 'a', run: 'echo you' }, ...tasks] }));
};
const nested = { id: 'in', workflow: 'inner.yaml', with: { name: '${{ tasks.a.outputs.stdout }}' } };

test('takes inputs, gives outputs, and is undone with the rest', async () => {
  const box = new Sandbox();
  const result = await run(box, nested, {
    id: 'b',
    run: 'echo ${{ tasks.in.outputs.said }} >> $OUT/marks; false',
  });
  expect(statuses(result)).toEqual({
    a: 'succeeded',
    'in/a': 'succeeded',
    'in/verify-1': 'succeeded',
    in: 'succeeded',
    b: 'failed',
  });
  expect([box.marks(), box.has('made')]).toEqual([['hi you', 'undo you'], false]);
});

test('is skipped whole by its condition', async () => {
  expect(
    Object.values(statuses(await run(new Sandbox(), { ...nested, if: "tasks.a.status == 'skipped'" }))),
  ).toEqual(['succeeded', 'skipped', 'skipped', 'skipped']);
});

test('keeps to its time-out', async () => {
  const box = new Sandbox();
  box.workflow({ tasks: [{ id: 'a', run: 'sleep 50' }] }, 'slow.yaml');
  expect((await run(box, { id: 'in', workflow: 'slow.yaml', timeout: '100ms' })).error.message).toContain(
    'task "in/a" failed: timed out',
  );
});

describe('its checks hold on the final tree', () => {
  const checked = {
    inputs: { name: null },
    tasks: [{ id: 'a', run: 'echo ${{ inputs.name }} > made' }],
    verify: [{ run: 'echo checked >> $OUT/marks; grep -q ${{ inputs.name }} made' }],
  };
  const runBefore = (box, script, settings = {}) => {
    box.workflow(checked, 'checked.yaml');
    const tasks = [
      { id: 'a', run: 'echo you' },
      { ...nested, workflow: 'checked.yaml' },
      { id: 'b', run: script },
    ];
    return box.callJson('run', box.workflow({ ...settings, tasks }));
  };

  test('so a later task that breaks one fails the run', async () => {
    expect(await runBefore(new Sandbox(), 'echo other > made')).toMatchObject({
      status: 'rolled-back',
      checks: [{ id: 'in/verify-1 (final)', status: 'failed' }],
    });
  });

  test('and do not run twice on the same tree', async () => {
    const box = new Sandbox();
    expect((await runBefore(box, 'true')).status).toBe('succeeded');
    expect(box.marks()).toEqual(['checked']);
  });

  test('also where the edits come from a copy, with the inputs that its tasks gave', async () => {
    const box = Sandbox.repository();
    expect((await runBefore(box, 'true', { isolation: 'worktree' })).status).toBe('succeeded');
    expect(box.marks()).toEqual(['checked', 'checked']);
  });
});
