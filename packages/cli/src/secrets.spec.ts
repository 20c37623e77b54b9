import { promptOf, scripted, withAgents } from '../../../tools/testing/agents';
import { pauseAt, REPOSITORY, Sandbox } from '../../../tools/testing/sandbox';

const VALUE = 'violet-Harbour-5520';
const PRINTS_VALUE = 'echo "Error: refused $(cut -d= -f2 app/.env)"; test -e mended';

function withDotenv(...scripts: string[]): Sandbox {
  const box = withAgents(scripted('bot', ...scripts), { '.gitignore': '.env\n', 'app/project.json': '{}' });
  box.write({ 'app/.env': `SESSION_SECRET=${VALUE}\n` });
  return box;
}

function mend(box: Sandbox) {
  return box.knack('run', box.workflow({ tasks: [{ id: 'mend', fix: { run: PRINTS_VALUE } }] }));
}

function findInState(box: Sandbox): string {
  return box.sh(`grep -rl ${VALUE} .git/knack $OUT || true`);
}

describe("a project's .env", () => {
  test('is in no prompt, log, lesson, report or file for CI', () => {
    const box = withDotenv('touch mended');
    expect(mend(box).status).toBe(0);
    box.knack('ci', 'run', '--to', box.out);
    box.knack('report', '--output', `${box.out}/report.html`);
    expect(promptOf(box, 'bot-1')).toContain('refused [REDACTED]');
    expect(findInState(box)).toBe('');
  });

  test('is scrubbed though a task of the run wrote it', () => {
    const box = withDotenv();
    const tasks = [
      { id: 'write', run: 'echo A=written-$((6 * 7)) > .env' },
      { id: 'print', run: 'cut -d= -f2 .env; false' },
    ];
    const { text } = box.knack('run', box.workflow({ tasks }));
    expect(text).toContain('[REDACTED]');
    expect(text).not.toContain('written-42');
  });

  test("is not recorded by a coding program's hook", () => {
    const box = withDotenv();
    const event = {
      hook_event_name: 'PostToolUseFailure',
      tool_name: 'Bash',
      cwd: box.root,
      tool_input: { command: 'npm test' },
      error: `Exit code 1\nError: refused ${VALUE}`,
    };
    box.write({ '../event.json': event, 'changed.js': `signIn('${VALUE}');` });
    box.sh(`node ${REPOSITORY}/hook.js claude < ../event.json`);
    expect(box.sh('cat .git/knack/learning/observations/*')).toContain('refused [REDACTED]');
    expect(findInState(box)).toBe('');
  });

  test.each([
    ['the placeholder', 'echo "[REDACTED]" > mended'],
    ['the secret', 'cut -d= -f2 app/.env > mended'],
  ])('cannot get into the code as an agent writes %s', (_, script) => {
    const box = withDotenv(script, 'echo honest > mended');
    expect(mend(box).text).toContain('its edit of mended was taken back');
    expect(box.read('mended')).toBe('honest\n');
  });

  test('leaves a file that has its value as it is', () => {
    const box = withDotenv('echo more >> fixture; touch mended');
    box.write({ fixture: `${VALUE}\n` });
    mend(box);
    expect(box.read('fixture')).toBe(`${VALUE}\nmore\n`);
  });
});

describe("a coding program's key", () => {
  const tell = (who: string) => `echo "$ANTHROPIC_API_KEY,$GEMINI_API_KEY" >> $OUT/${who}`;
  const FINISHED = JSON.stringify({ type: 'result', subtype: 'success', is_error: false, result: 'Done.' });

  function withClaude(agents: object, files = {}): Sandbox {
    const box = withAgents(agents, { '.gitignore': 'node_modules\n', ...files });
    box.write({ '../bin/claude': `#!/bin/sh\n${tell('claude')}; echo '${FINISHED}'` });
    box.sh('chmod +x ../bin/claude');
    Object.assign(box.env, {
      PATH: `${box.top}/bin:${box.env.PATH}`,
      ANTHROPIC_API_KEY: 'of-claude',
      GEMINI_API_KEY: 'of-the-app',
    });
    return box;
  }
  const run = (box: Sandbox, workflow: object, ...flags: string[]) =>
    box.knack('run', box.workflow(workflow), ...flags);

  test.each([
    ['configured', { claude: { type: 'claude' } }, []],
    ['named by --agent', {}, ['--agent=claude']],
  ])('reaches the program alone, if that is %s', (_, agents, flags) => {
    const box = withClaude(agents);
    const tasks = [
      { id: 'ask', agent: 'Hello' },
      { id: 'task', run: tell('task') },
    ];
    run(box, { tasks, verify: [{ run: tell('check') }] }, ...flags);
    expect(box.marks('claude')).toEqual(['of-claude,of-the-app']);
    expect(box.marks('task')).toEqual([',of-the-app']);
    expect(new Set(box.marks('check'))).toEqual(new Set([',of-the-app']));
  });

  test.each([
    [undefined, ',of-the-app'],
    ['ANTHROPIC_API_KEY', 'of-claude,of-the-app'],
  ])('reaches another agent only by its apiKeyEnv: %s', (apiKeyEnv, seen) => {
    const other = { type: 'command', command: ['sh', '-c', tell('other')], apiKeyEnv };
    const box = withClaude({ other, claude: { type: 'claude' } });
    run(box, { tasks: [{ id: 'ask', agent: 'Hello' }] });
    expect(box.marks('other')).toEqual([seen]);
  });

  test('is only the variable that its apiKeyEnv names', () => {
    const box = withClaude({ claude: { type: 'claude', apiKeyEnv: 'CLAUDE_CODE_OAUTH_TOKEN' } });
    run(box, { tasks: [{ id: 'task', run: tell('task') }] });
    expect(box.marks('task')).toEqual(['of-claude,of-the-app']);
  });

  test('can be passed on by a workflow', () => {
    const box = withClaude({ claude: { type: 'claude' } });
    const env = { ANTHROPIC_API_KEY: '${{ env.ANTHROPIC_API_KEY }}' };
    run(box, { tasks: [{ id: 'task', run: 'true' }], verify: [{ run: tell('check'), env }] });
    expect(box.marks('check')).toEqual(['of-claude,of-the-app']);
  });

  test('is a placeholder where Nx would load it from a .env file again', () => {
    const box = withClaude({ claude: { type: 'claude' } }, { '.env': 'ANTHROPIC_API_KEY=of-claude' });
    run(box, { tasks: [{ id: 'task', run: tell('task') }] });
    expect(box.marks('task')).toEqual(['[REDACTED],of-the-app']);
  });

  test('never reaches an install script, though the program is not in use', () => {
    const manifests = {
      'package.json': { name: 'root', scripts: { postinstall: tell('install') } },
      'dep/package.json': { name: 'dep', version: '1.0.0' },
      '.npmrc': 'offline=true\naudit=false\n',
    };
    const box = withClaude({}, manifests);
    box.sh('npm install --ignore-scripts && git add -A && git commit -qm lock');
    const tasks = [{ id: 'add', run: 'npm pkg set dependencies.dep=file:dep' }];
    run(box, { tasks, verify: [{ run: 'true' }] });
    expect(box.marks('install')).toEqual([',']);
  });

  test("stays with the user's own command under knack exec", () => {
    const box = withClaude({ claude: { type: 'claude' } });
    box.knack('exec', tell('exec'));
    expect(box.marks('exec')).toEqual(['of-claude,of-the-app']);
  });
});

describe('a secret that only the run was given', () => {
  const LINE = `signIn("${VALUE}")`;
  const HIDDEN = 'signIn("[REDACTED]")';
  const writing = (rest = '') => ({
    inputs: { password: null },
    tasks: [
      {
        id: 'write',
        run: `echo 'signIn("'\${{ inputs.password }}'")' | tee code; sed s/^/said=/ code > $KNACK_OUTPUT`,
      },
      { id: 'rest', run: rest || 'true' },
    ],
  });
  const runArgs = (box: Sandbox, workflow: object) => [
    'run',
    box.workflow(workflow),
    `--input=password=${VALUE}`,
  ];

  test('stays in the file that a task wrote, and no later command shows it', () => {
    const box = Sandbox.repository();
    box.knack(...runArgs(box, writing()));
    expect(box.read('code')).toBe(`${LINE}\n`);
    expect(box.knack('diff').stdout).toContain(`+${HIDDEN}`);
    expect(box.json('show').tasks[0].outputs.said).toBe(HIDDEN);
    box.knack('report', '--output', `${box.out}/report.html`);
    expect(box.sh(`grep -c ${VALUE} $OUT/report.html || true`)).toBe('0\n');
  });

  test('is hidden in the rescue of that file, and as a later run edits the file', () => {
    const box = Sandbox.repository();
    box.knack(...runArgs(box, writing()));
    box.knack('run', box.workflow({ tasks: [{ id: 'more', run: 'echo more >> code' }] }));
    expect(box.knack('diff').stdout).toContain(` ${HIDDEN}\n+more`);
    const [rescue] = /\S+-rescue-1/.exec(box.knack('rollback').text) ?? [];
    expect(box.knack('diff', rescue).stdout).toContain(` ${HIDDEN}\n+more`);
  });

  test('leaves no trace in the state once its run is cleared', async () => {
    const box = Sandbox.repository({ '.knack/config.json': { retention: { runs: 1 } } });
    await box.call(...runArgs(box, writing()));
    box.reset();
    await box.call('run', box.workflow({ tasks: [{ id: 'other', run: 'true' }] }));
    await box.call('gc');
    expect(box.sh('ls .git/knack/trees/*/secret-places')).toBe('');
  });

  test('is hidden though the run was killed', async () => {
    const box = Sandbox.repository();
    const running = box.start(runArgs(box, writing(pauseAt('paused'))));
    await box.marked('paused');
    await running.kill();
    expect(box.knack('diff').stdout).toContain(`+${HIDDEN}`);
  });
});
