import { isRunning, pauseAt, Sandbox } from '../../../../tools/testing/sandbox';

test('prints the digest, keeps the exit code, and logs everything without secrets', () => {
  const sandbox = Sandbox.repository();
  sandbox.env.DEPLOY_TOKEN = 'hunter2-hunter2';
  const noise = 'yes compiling | head -n 200000';
  const script = `${noise}; echo "a.ts(4,2): error TS2304: Cannot find name '$DEPLOY_TOKEN'."; ${noise}; exit 7`;
  const { status, stdout } = sandbox.knack('exec', '--', 'sh', '-c', script);

  expect(status).toBe(7);
  expect(stdout).toContain("a.ts:4:2 TS2304\n  Cannot find name '[REDACTED]'.");
  expect(stdout.length).toBeLessThan(4002);
  const log = sandbox.read(/^Full log: (.*)$/m.exec(stdout)?.[1] ?? '');
  expect(log.match(/^compiling$/gm)).toHaveLength(400_000);
  expect(log).not.toContain('hunter2');
  expect(sandbox.sh('git status --porcelain')).toBe('');
  expect(sandbox.json('runs')).toEqual([]);
});

test('gives several words to the program as they are, and one to the shell', () => {
  const sandbox = Sandbox.repository({ 'build.sh': 'echo a.c:1:1: error: no; exit 1' });
  expect(sandbox.knack('exec', 'echo', '$HOME; x', '--json').stdout).toContain('$HOME; x --json');
  const { status, stdout } = sandbox.knack('exec', '--json', '--', 'sh build.sh | tail');
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ exitCode: 0, failed: true, diagnostics: [{ file: 'a.c' }] });
});

test('exits as a shell would for a missing program and for a signal', () => {
  const sandbox = Sandbox.repository();
  expect(sandbox.knack('exec', '--', 'no-such-program', 'x')).toMatchObject({
    status: 127,
    stdout: expect.stringContaining('no-such-program was not found'),
  });
  expect(sandbox.knack('exec', '--', 'sh', '-c', 'kill -9 $$').status).toBe(137);
  expect(sandbox.knack('exec').status).toBe(2);
});

test('ends the command when it is stopped itself', async () => {
  const sandbox = Sandbox.repository();
  const exec = sandbox.start(['exec', '--', pauseAt('waiting')]);
  const pid = await sandbox.marked('waiting');
  expect(await exec.kill('SIGTERM')).toBe(143);
  expect(isRunning(pid)).toBe(false);
});
