import { Sandbox } from '../../../tools/testing/sandbox';

describe('installing', () => {
  const THEIRS =
    '\ufeff{\r\n\t"model": "x", "hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "mine"}]}]}\r\n}';

  test.each([
    ['claude', '.claude/settings.json', THEIRS],
    ['claude', '.claude/settings.json', undefined],
    ['codex', '.codex/hooks.json', '{}'],
    ['gemini', '.gemini/settings.json', '{\n  // ours\n  "theme": "dark",\n}\n'],
    ['opencode', '.opencode/plugins/nx-knack.js', undefined],
  ])('for %s twice is once, and uninstalling restores %s', (client, file, content) => {
    const box = Sandbox.repository(content ? { [file]: content } : {});
    const before = box.picture();
    box.knack('hooks', 'install', client);
    const installed = box.read(file);
    expect([box.json('hooks', 'install', client).changed, box.read(file)]).toEqual([false, installed]);
    box.knack('hooks', 'uninstall', client);
    expect(box.picture()).toEqual(before);
  });

  test('keeps what the user has added since', () => {
    const box = Sandbox.repository({ '.claude/settings.json': THEIRS.slice(1) });
    box.knack('hooks', 'install', 'claude');
    box.sh(`sed -i 's/"x"/"y"/' .claude/settings.json`);
    box.knack('hooks', 'uninstall', 'claude');
    expect(JSON.parse(box.read('.claude/settings.json'))).toEqual({
      ...JSON.parse(THEIRS.slice(1)),
      model: 'y',
    });
  });

  test.each(['{"hooks": [', '{"hooks": {"PostToolUse": {}}}'])(
    'leaves %s as it is, and says why',
    (content) => {
      const box = Sandbox.repository({ '.claude/settings.json': content });
      expect(box.knack('hooks', 'install', 'claude')).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('.claude/settings.json'),
      });
      expect(box.read('.claude/settings.json')).toBe(content);
    },
  );

  test("gives a command that finds the main checkout's install from a worktree that has none", () => {
    const box = Sandbox.repository({ '.gitignore': 'node_modules\n' });
    box.write({ 'node_modules/nx-knack/hook.js': "console.log('started');" });
    box.knack('hooks', 'install', 'claude');
    const { command } = JSON.parse(box.read('.claude/settings.json')).hooks.PostToolUse[0].hooks[0];
    box.write({ '../out/hook.sh': command });
    box.sh('git worktree add -q ../other');
    expect(box.sh('cd ../other && CLAUDE_PROJECT_DIR=$PWD sh "$OUT/hook.sh" < /dev/null')).toBe('started\n');
  });

  test('gives a command that exits 0 once the install has gone, and leaves a trace', () => {
    const box = Sandbox.repository();
    box.write({ 'node_modules/nx-knack/hook.js': '' });
    box.knack('hooks', 'install', 'claude');
    box.sh('rm -r node_modules');
    const { command } = JSON.parse(box.read('.claude/settings.json')).hooks.PostToolUse[0].hooks[0];
    expect(box.run('sh', ['-c', command])).toMatchObject({ status: 0, text: '' });
    expect(box.knack('doctor')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/hook.js is missing.*could not start/),
    });
  });
});
