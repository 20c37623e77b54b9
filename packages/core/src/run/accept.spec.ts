import { scripted, withAgents } from '../../../../tools/testing/agents';
import { pauseAt, Sandbox } from '../../../../tools/testing/sandbox';

const run = (box, script, verify, rest = {}) =>
  box.callJson(
    'run',
    box.workflow({
      tasks: [{ id: 'a', run: script }],
      verify: verify.map((check) => ({ run: check })),
      ...rest,
    }),
  );

describe('a pass belongs to the tree that it ran on', () => {
  test('a later check that breaks an earlier one fails the run', async () => {
    const box = Sandbox.repository({ code: 'sound\n' });
    const result = await run(box, 'touch made', ['! grep -q broken code', 'echo broken >> code']);
    expect(result.status).toBe('rolled-back');
    expect(box.status()).toEqual([]);
  });

  test('a check that formats is followed by a round on its result', async () => {
    const box = Sandbox.repository();
    const result = await run(box, 'echo untidy > made', ['cat made >> $OUT/marks', 'echo tidy > made']);
    expect(result.status).toBe('succeeded');
    expect(box.marks()).toEqual(['untidy', 'tidy']);
  });

  test('a report that a check writes each time is named', async () => {
    const result = await run(Sandbox.repository(), 'true', ['echo $$ > report']);
    expect(result.status).toBe('succeeded');
    expect(result.projects[0].warnings).toContainEqual(expect.stringContaining('report changed each time'));
  });

  test('a tree that never stands still is no success', async () => {
    const files = Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`f${n}`, '']));
    const result = await run(Sandbox.repository(files), 'true', [
      'echo >> $OUT/marks; echo x > f$(wc -l < $OUT/marks | tr -d " ")',
    ]);
    expect(result.error.message).toContain('files kept changing');
  });
});

describe('a pass that rests on an edit outside writes', () => {
  const FILES = { 'app/a': '', limit: 'low\n' };
  const CHECK = 'grep -q high limit';

  test.each([{}, { CI: 'true' }])('is no success, with %j', async (env) => {
    const box = Sandbox.repository(FILES);
    Object.assign(box.env, env);
    const result = await run(box, 'echo high > limit; touch app/made', [CHECK], { writes: 'app' });
    expect(result.error.message).toContain('passes only with the changes to limit');
    // Where a person may be typing, a change outside writes may be theirs.
    expect(box.status()).toEqual(env.CI ? [] : [' M limit']);
  });

  test("is an agent's rejected attempt in CI, which is taken back", async () => {
    const box = withAgents(scripted('a', 'echo high > limit'), FILES);
    box.env.CI = 'true';
    const flow = { writes: 'app', tasks: [{ id: 'a', fix: { run: CHECK }, attempts: 1 }] };
    const result = await box.callJson('run', box.workflow(flow));
    expect(result.tasks[0].outputs.log).toEqual([
      expect.stringContaining('it changed limit, outside "writes"'),
    ]);
    expect(box.status()).toEqual([]);
  });

  test('is told from one that does not', async () => {
    const box = Sandbox.repository(FILES);
    const result = await run(box, 'echo high > limit; touch app/made', ['test -e app/made'], {
      writes: 'app',
    });
    expect(result).toMatchObject({ status: 'succeeded', projects: [{ outside: ['limit'] }] });
  });
});

describe('a save that is taken back is named, and can be had back', () => {
  test.each([
    ['an undone attempt', { isolation: 'none', tasks: [{ id: 'a', fix: { run: 'test -e good' } }] }],
    ['a read-only workflow', { edits: false, tasks: [{ id: 'a', run: pauseAt('paused') }] }],
  ])('by %s', async (_, flow) => {
    const box = withAgents(scripted('a', `echo '// @ts-ignore' > x.ts; ${pauseAt('paused')}`, 'touch good'), {
      mine: '',
    });
    const running = box.call('run', box.workflow(flow));
    await box.marked('paused');
    box.write({ mine: 'typed' });
    box.go();
    const [, rescue] = /mine[^]*knack apply (\S+)/.exec((await running).stdout);
    await box.call('apply', rescue, '--into', '../saved');
    expect(box.read('../saved/mine')).toBe('typed');
  });
});

describe('an ignored file that a task makes in a copy', () => {
  test('arrives if the task has only just ignored it', async () => {
    const box = Sandbox.repository();
    box.write({ settings: 'my only copy' });
    await run(box, 'mv settings local; echo local > .gitignore', ['true'], { isolation: 'worktree' });
    expect(box.read('local')).toBe('my only copy');
  });

  test('is named and rescued if it was ignored all along', async () => {
    const box = Sandbox.repository({ '.gitignore': '.env\n' });
    const result = await run(box, 'echo KEY=1 > .env', ['true'], { isolation: 'worktree' });
    await box.call('apply', /Git ignores \.env.*knack apply (\S+)/.exec(result.projects[0].warnings)[1]);
    expect(box.read('.env')).toBe('KEY=1\n');
  });
});
