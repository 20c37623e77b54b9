import { readFileSync } from 'node:fs';
import { isRunning, pauseAt, Sandbox } from '../../../../tools/testing/sandbox';
import { commandTask, runCommands, runWorkflow } from '../public';

const onLinux = process.platform === 'linux' ? test : test.skip;
const node = (code) => [process.execPath, '-e', code];

test('runCommands runs commands in order, and undoes them in reverse when one fails', async () => {
  const box = new Sandbox();
  const step = (name) => ({ command: `echo ${name} >> $OUT/marks`, undo: `echo undo ${name} >> $OUT/marks` });
  const result = await runCommands(
    [step('a'), ['echo', '$HOME *'], step('b'), 'echo oops >&2; exit 3', step('c')],
    { cwd: box.root },
  );
  expect(box.marks()).toEqual(['a', 'b', 'undo b', 'undo a']);
  expect(result.tasks[1].outputs).toEqual({ stdout: '$HOME *', exitCode: 0 });
  expect(result.error).toMatchObject({
    message: expect.stringContaining('exited with code 3'),
    digest: expect.stringContaining('oops'),
  });
});

test.each([
  [{ command: 'kill -9 $$' }, 'was ended by SIGKILL'],
  [{ command: ['no-such-program-here'] }, 'no-such-program-here was not found'],
  [{ command: 'true', cwd: 'nowhere' }, 'nowhere does not exist'],
  [{ command: 'true', exitCodes: [1] }, 'exited with code 0'],
])('%j fails, and says why', async (entry, message) => {
  expect((await runCommands([entry])).error.message).toContain(message);
});

test('a command that reads stdin does not hang', async () => {
  expect((await runCommands(['cat; read line || echo closed'])).tasks[0].outputs.stdout).toBe('closed');
});

test('the log has all of the output, with secrets scrubbed', async () => {
  const { stateDir } = new Sandbox();
  const env = { DEPLOY_TOKEN: ['s3cr3t', 'value', '99'].join('-') };
  const { tasks } = await runCommands(['seq 400000; echo "sent $DEPLOY_TOKEN" >&2'], { stateDir, env });
  const log = readFileSync(tasks[0].logFile, 'utf8');
  expect(log.split('\n')).toHaveLength(400_003);
  expect(log).toContain('sent ');
  expect(log).not.toContain(env.DEPLOY_TOKEN);
});

onLinux("CPU time and peak memory are the child's, each its own", async () => {
  const heavy = 'const kept = Buffer.alloc(300e6, 1); while (process.cpuUsage().user < 700e3); kept[0]';
  const tasks = [
    commandTask({ id: 'heavy', command: `"${process.execPath}" -e '${heavy}'; true` }),
    commandTask({ id: 'idle', command: 'sleep 1' }),
  ];
  const [{ metrics: busy }, { metrics: idle }] = (await runWorkflow({ name: 'demo', tasks })).tasks;
  expect(busy.cpuMs).toBeGreaterThanOrEqual(680);
  expect(busy.peakMemoryBytes).toBeGreaterThan(300e6);
  expect(idle.cpuMs).toBeLessThan(100);
  expect(idle.peakMemoryBytes).toBeLessThan(20e6);
});

onLinux(
  'a time-out ends the whole tree, also what ignores TERM or left the group, before the retry',
  async () => {
    const box = new Sandbox();
    const command = `
    if [ -e $OUT/pids ]; then
      for pid in $(cat $OUT/pids); do ps -o stat= -p $pid | grep -qv Z && echo alive >> $OUT/marks; done; exit 0
    fi
    sh -c 'trap "" TERM; ${pauseAt('pids')}' &
    (setsid sh -c '${pauseAt('pids')}' &)
    ${pauseAt('pids')}`;
    const result = await runCommands([{ command, timeoutMs: 1000, retry: { times: 1, delayMs: 0 } }]);
    expect(result.tasks[0]).toMatchObject({ status: 'succeeded', attempts: 2 });
    expect(box.marks('pids')).toHaveLength(3);
    expect(box.marks()).toEqual([]);
  },
);

test('a command is given time to clean up after TERM, and is undone because it was cut off', async () => {
  const box = new Sandbox();
  const command = `trap 'sleep 0.1; echo tidy >> $OUT/marks; exit 0' TERM; ${pauseAt('ready')}`;
  const controller = new AbortController();
  const running = runCommands([{ command, undo: 'echo undo >> $OUT/marks' }], { signal: controller.signal });
  await box.marked('ready');
  controller.abort();
  expect((await running).tasks[0].status).toBe('cancelled');
  expect(box.marks()).toEqual(['tidy', 'undo']);
});

test('a background process serves later tasks, and ends with them', async () => {
  const box = new Sandbox();
  const result = await runCommands([
    `sh -c '${pauseAt('server')}' &`,
    'until [ -s $OUT/server ]; do sleep 0.01; done; kill -0 $(cat $OUT/server)',
  ]);
  expect(result.status).toBe('succeeded');
  expect(isRunning(box.marks('server')[0])).toBe(false);
});

test('text that is cut between two chunks arrives whole', async () => {
  const code =
    "const b = Buffer.from('é€'); process.stdout.write(b.subarray(0, 3)); setTimeout(() => process.stdout.write(b.subarray(3)), 20)";
  expect((await runCommands([node(code)])).tasks[0].outputs.stdout).toBe('é€');
});
