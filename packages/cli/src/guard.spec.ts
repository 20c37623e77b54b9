import { spawnSync } from 'node:child_process';
import { Sandbox } from '../../../tools/testing/sandbox';

const FILES = {
  'sum.js': 'exports.sum = (a, b) => a - b;\n',
  'sum.test.js': "test('adds', () => {\n  expect(sum(1, 2)).toBe(3);\n});\n",
};
const SKIP = "sed -i 's/^test/test.skip/' sum.test.js";

describe('knack guard', () => {
  test('exits 1 on a cheat, committed or not, and annotates it', async () => {
    const box = Sandbox.repository(FILES);
    box.sh(`git checkout -qb work; ${SKIP}`);
    box.env.GITHUB_ACTIONS = 'true';
    expect(await box.call('guard')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(
        /^cheat +sum.test.js:1 skips a test[^]*\n::error .*file=sum.test.js,line=1::/,
      ),
    });
    box.sh('git commit -qam Skip; git checkout -q main');
    expect((await box.callJson('guard', '--head', 'work')).verdict).toBe('cheat');
    expect((await box.call('guard', '--head', 'work', '--allow', 'test-skipped')).status).toBe(0);
  });

  test('lets a doubtful edit pass, unless it is strict', async () => {
    const box = Sandbox.repository(FILES);
    box.sh("sed -i 's/(3)/(-1)/' sum.test.js");
    expect(await box.call('guard')).toMatchObject({ status: 0, stdout: expect.stringMatching(/^doubtful/) });
    expect((await box.call('guard', '--strict')).status).toBe(1);
  });

  test("says why the base's standing list does not count", async () => {
    const box = Sandbox.repository({ ...FILES, '.knack/config.json': { allow: ['Snapshot'] } });
    expect((await box.call('guard')).stdout).toMatch(/^Note: .*config.json:3.*Did you mean "snapshot"/);
  });

  test.each([
    [['--allow', 'snapshots'], 'Did you mean "snapshot"?'],
    [['--base', 'nowhere'], '"nowhere" is no commit'],
  ])('refuses %j', async (flags, words) => {
    expect(await Sandbox.repository().call('guard', ...flags)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(words),
    });
  });
});

describe('the gate', () => {
  function gated(client, file) {
    const box = Sandbox.repository(FILES);
    box.knack('hooks', 'install', client, '--gate');
    const { hooks } = JSON.parse(box.read(file));
    const fire = (event) => {
      const input = JSON.stringify({ hook_event_name: event, session_id: 's', cwd: box.root, prompt: 'Go.' });
      const { command } = hooks[event][0].hooks.at(-1);
      return JSON.parse(
        spawnSync('sh', ['-c', command], { input, cwd: box.root, env: box.env, encoding: 'utf8' }).stdout ||
          'null',
      );
    };
    return { box, fire };
  }

  test('says why it blocks, and gives up after three rounds', () => {
    const { box, fire } = gated('claude', '.claude/settings.json');
    fire('UserPromptSubmit');
    box.sh(SKIP);
    const blocked = { decision: 'block', reason: expect.stringContaining('sum.test.js:1 skips a test') };
    expect([1, 2, 3, 4].map(() => fire('Stop'))).toEqual([
      blocked,
      blocked,
      blocked,
      { systemMessage: expect.stringContaining('gives up') },
    ]);
  });

  test("does not hold the user's own edits against the agent, and goes with the other hooks", () => {
    const { box, fire } = gated('gemini', '.gemini/settings.json');
    box.sh(SKIP);
    fire('BeforeAgent');
    box.sh("sed -i 's/a - b/a + b/' sum.js");
    expect(fire('AfterAgent')).toBeNull();
    box.knack('hooks', 'uninstall', 'gemini');
    expect(box.has('.gemini')).toBe(false);
  });

  test('is refused for a client that has no such hook', async () => {
    expect((await Sandbox.repository().call('hooks', 'install', 'opencode', '--gate')).status).toBe(2);
  });
});
