import { Sandbox } from '../../../../tools/testing/sandbox';

test('passes outputs on, and conditions read them', async () => {
  const box = new Sandbox();
  const tasks = [
    { id: 'a', run: 'echo size=3 >> $KNACK_OUTPUT; echo printed' },
    {
      id: 'b',
      run: `echo '{"list": {"first": "x"}}' > $KNACK_OUTPUT; echo kept > $KNACK_ARTIFACTS/report.txt`,
    },
    {
      id: 'skipped',
      if: "tasks.a.outputs.size == 4 || contains(tasks.a.outputs.stdout, 'no')",
      run: false,
    },
    {
      id: 'c',
      run: 'echo ${{ tasks.a.outputs.stdout }} ${{ tasks.b.outputs.list.first }} ${{ tasks.skipped.status }} $E > made',
      env: { E: '${{ tasks.a.outputs.size }}' },
    },
  ];
  expect((await box.callJson('run', box.workflow({ tasks }))).tasks[1].artifacts).toEqual([
    expect.stringMatching(/report\.txt$/),
  ]);
  expect(box.read('made')).toBe('printed x skipped 3\n');
});

test('does not run with a value that is missing', async () => {
  const box = new Sandbox({ 'build/a': '' });
  const tasks = [
    { id: 'a', run: true },
    { id: 'b', run: 'rm -r build/${{ tasks.a.outputs.name }}' },
  ];
  expect((await box.callJson('run', box.workflow({ tasks }))).error.message).toContain(
    'tasks.a.outputs.name has no value',
  );
});

test('is undone with its own outputs, even when the workflow file has gone', async () => {
  const box = new Sandbox();
  await box.call(
    'run',
    box.workflow({
      tasks: [
        {
          id: 'a',
          run: 'echo slot=7 > $KNACK_OUTPUT',
          undo: 'echo free ${{ tasks.a.outputs.slot }} >> $OUT/marks',
        },
      ],
    }),
  );
  box.sh('rm ../flow.yaml');
  expect((await box.call('rollback')).status).toBe(0);
  expect(box.marks()).toEqual(['free 7']);
});

test('retries, and takes the exit codes it is told to expect', async () => {
  const box = new Sandbox();
  const run = 'echo try >> $OUT/marks; exit $(wc -l < $OUT/marks)';
  const result = await box.callJson(
    'run',
    box.workflow({ tasks: [{ id: 'a', run, exitCodes: [0, 3], retry: { times: 5, delay: '1ms' } }] }),
  );
  expect(result.tasks[0]).toMatchObject({ status: 'succeeded', attempts: 3, outputs: { exitCode: 3 } });
});

test.each([
  ['no-such-tool --fix', true],
  ['A=1 ./no/such/script.sh', true],
  ['false', false],
  ['exit 127', false],
  ["sh -c 'no-such-tool'", false],
  ['echo ran && no-such-tool', false],
])('falls back from `%s`: %s', async (run, fallsBack) => {
  const box = new Sandbox();
  const { status } = await box.call(
    'run',
    box.workflow({ tasks: [{ id: 'a', run, fallback: ['also-missing', 'echo second >> $OUT/marks'] }] }),
  );
  expect([status, box.marks()]).toEqual(fallsBack ? [0, ['second']] : [1, []]);
});

test('recovers by cause, once', async () => {
  const box = new Sandbox();
  const recover = [
    { when: 'other cause', run: 'echo wrong >> $OUT/marks' },
    { when: '^stale lock', run: 'echo cure >> $OUT/marks' },
  ];
  await box.call(
    'run',
    box.workflow({ tasks: [{ id: 'a', run: 'echo try >> $OUT/marks; echo stale lock; false', recover }] }),
  );
  expect(box.marks()).toEqual(['try', 'cure', 'try']);
});
