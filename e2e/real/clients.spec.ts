import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serveModel } from '../../tools/testing/model-server';
import { REPOSITORY } from '../../tools/testing/sandbox';
import { Workspace } from '../src/rig/workspace';

const DUMMY = 'dummy';
const BROKEN = 'exports.add = (a, b) => a - b;\n';
const TEST = "require('node:assert').equal(require('./sum.js').add(1, 2), 3);\n";
const CHAIN = 'node -v && node mark.js 2>&1 | sort; node -v';
const MENDED = 'exports.add = (a, b) => a + b;\n';

/** How each client is pointed at a scripted server, and how its model edits and runs a command, and how it runs alone. */
const CLIENTS = {
  claude: {
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: DUMMY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_AUTOUPDATER: '1',
    }),
    edit: [
      ['Read', { file_path: 'sum.js' }],
      ['Write', { file_path: 'sum.js', content: MENDED }],
    ],
    shell: (command) => ['Bash', { command }],
    alone: ['-p', '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'],
  },
  codex: {
    env: () => ({ SCRIPTED_KEY: DUMMY }),
    home: (url) => ({
      '.codex/config.toml': `model = "gpt-5"\nmodel_provider = "scripted"\n[analytics]\nenabled = false\n[model_providers.scripted]\nname = "scripted"\nbase_url = "${url}/v1"\nenv_key = "SCRIPTED_KEY"\n`,
    }),
    edit: [
      [
        'exec_command',
        {
          cmd: `apply_patch <<'END'\n*** Begin Patch\n*** Update File: sum.js\n@@\n-${BROKEN}+${MENDED}*** End Patch\nEND`,
        },
      ],
    ],
    shell: (cmd) => ['exec_command', { cmd }],
    alone: ['exec', '--trust', '--sandbox', 'workspace-write', '--dangerously-bypass-hook-trust'],
  },
  gemini: {
    settings: { model: 'gemini-2.5-pro' },
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: DUMMY }),
    home: () => ({
      '.gemini/settings.json': {
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
      },
    }),
    edit: [['write_file', { file_path: 'sum.js', content: MENDED }]],
    shell: (command) => ['run_shell_command', { command }],
    alone: ['--skip-trust', '--approval-mode', 'yolo', '--model', 'gemini-2.5-pro'],
  },
  opencode: {
    settings: { model: 'scripted/scripted' },
    env: () => ({ OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1' }),
    home: (url) => ({
      '.config/opencode/opencode.json': {
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: DUMMY },
            models: { scripted: {} },
          },
        },
      },
    }),
    edit: [
      ['read', { filePath: 'sum.js' }],
      ['write', { filePath: 'sum.js', content: MENDED }],
    ],
    shell: (command) => ['bash', { command, description: 'Runs it' }],
    alone: ['run', '--model', 'scripted/scripted'],
  },
};

describe.each(Object.entries(CLIENTS))('the real %s', (type, client) => {
  const calls = (list) => list.map((call) => ({ call }));

  async function setUp(turns, flow, files = {}, isAside = (body) => !body.tools?.length) {
    const { url, requests } = await serveModel(turns, isAside);
    const command = [join(process.env.CLIENTS_DIR, 'node_modules/.bin', type)];
    const workspace = new Workspace('bare', {
      'app/project.json': { name: 'app' },
      'app/sum.js': BROKEN,
      'app/test.js': TEST,
      ...files,
      'app/mark.js': "console.log('marked by', process.env.KNACK_RUN_ID);\n",
      'app/agent-workflow.yaml': flow,
      '.knack/config.json': {
        agents: { real: { type, command, ...client.settings } },
        observer: { agent: 'real' },
        commands: { any: { files: [], run: { mark: 'node mark.js', chain: CHAIN } } },
      },
    });
    for (const [name, content] of Object.entries(client.home?.(url) ?? {}))
      workspace.write({ [`../home/${name}`]: content });
    Object.assign(workspace.env, client.env(url), {
      CLAUDE_CONFIG_DIR: join(workspace.top, 'home/.claude'),
      TMPDIR: workspace.out,
    });
    return { workspace, requests, command };
  }

  /** With RECORD=1, what the client printed becomes the fixture of this name. */
  async function run(turns, flow, fixture?) {
    const { workspace, requests } = await setUp(turns, flow);
    const { output, closed } = workspace.start(['run', 'app:agent-workflow', '--agent=real'], ['nx']);
    const status = await closed;
    const view = workspace.json('show');
    if (fixture && process.env.RECORD) record(`${type}-${fixture}`, view.tasks[0].logFile, workspace.top);
    if (process.env.VERBOSE)
      console.log(output.text, workspace.knack('logs').text.slice(-5000), requests.at(-1)?.text.slice(-1500));
    return { status, text: output.text, view, workspace, requests };
  }

  test('repairs a project', async () => {
    const flow = { tasks: [{ id: 'repair', fix: { run: 'node test.js' }, attempts: 1 }] };
    const { status, text, workspace, view, requests } = await run(
      [...calls(client.edit), { text: 'Mended.' }],
      flow,
      'edit',
    );
    expect([status, workspace.status(), text]).toEqual([
      0,
      [' M app/sum.js'],
      expect.stringContaining('mended by real'),
    ]);
    expect(requests[0].text).toContain('-1 == 3');
    expect(view.spent).toMatchObject({ turns: requests.length, tokens: 110 * requests.length });
  });

  test('fails on an API error', async () => {
    const { status, text } = await run(
      [{ status: 400, message: 'the model is on strike' }],
      { tasks: [{ id: 'a', agent: 'Go.' }] },
      'error',
    );
    expect([status, text]).toEqual([1, expect.stringContaining('the model is on strike')]);
  });

  test('cannot edit when it is only asked for an answer', async () => {
    const flow = { tasks: [{ id: 'a', agent: 'Look.', edits: false }] };
    const { status, workspace } = await run([...calls(client.edit), { text: 'Mended.' }], flow, 'refused');
    expect([status, workspace.status()]).toEqual([1, []]);
  });

  test('runs a named command, marked as ours', async () => {
    const flow = { tasks: [{ id: 'a', agent: 'Go.', commands: ['mark'] }] };
    const { status, requests, view } = await run(
      [...calls([client.shell('node mark.js')]), { text: 'Done.' }],
      flow,
    );
    expect([status, requests.at(-1).text]).toEqual([0, expect.stringContaining(`marked by ${view.runId}`)]);
  });

  test('runs a named command of several parts', async () => {
    const flow = { tasks: [{ id: 'a', agent: 'Go.', commands: ['chain'] }] };
    const { status, requests, view } = await run([...calls([client.shell(CHAIN)]), { text: 'Done.' }], flow);
    expect([status, requests.at(-1).text]).toEqual([0, expect.stringContaining(`marked by ${view.runId}`)]);
  });

  (type === 'gemini' ? test : test.skip)("keeps the user's own policies", async () => {
    const flow = { tasks: [{ id: 'a', agent: 'Go.' }] };
    const policy = '[[rule]]\ntoolName = "write_file"\ndecision = "deny"\npriority = 10\n';
    const { workspace } = await setUp([...calls(client.edit), { text: 'Done.' }], flow, {
      '../home/.gemini/policies/own.toml': policy,
    });
    const { output, closed } = workspace.start(['run', 'app:agent-workflow', '--agent=real'], ['nx']);
    await closed;
    expect([output.text, workspace.status()]).toEqual([expect.stringContaining('was refused'), []]);
  });

  // Codex has no tool but its shell, and a sandbox around that.
  (type === 'codex' ? test.skip : test)('runs no other', async () => {
    const flow = { tasks: [{ id: 'a', agent: 'Go.', commands: ['mark'] }] };
    const { text, requests } = await run([...calls([client.shell('node test.js')]), { text: 'Done.' }], flow);
    expect([text, requests.at(-1).text]).toEqual([
      expect.stringContaining('was refused'),
      expect.not.stringContaining('AssertionError'),
    ]);
  });

  test('fails if it gives no structured answer', async () => {
    const flow = {
      edits: false,
      tasks: [{ id: 'a', agent: 'Rate it.', schema: { type: 'object', required: ['risk'] } }],
    };
    const { status, text } = await run([{ text: 'It looks fine.' }], flow);
    expect([status, text]).toEqual([1, expect.stringContaining('does not fit the schema')]);
  });

  test('fails, fixes, and in its next session gets the lesson in its next request', async () => {
    const check = client.shell('node test.js');
    const turns = [
      ...calls([check, ...client.edit, check]),
      { text: 'Mended.' },
      ...calls([check]),
      { text: 'Seen.' },
    ];
    const { workspace, requests, command } = await setUp(turns, {}, { 'sum.js': BROKEN, 'test.js': TEST });
    workspace.knack('hooks', 'install', type);
    workspace.env.GEMINI_CLI_TRUST_WORKSPACE = 'true';
    const session = async () => {
      const { child, closed, output } = workspace.start(client.alone, command);
      child.stdin.end('Run the test.');
      await closed;
      if (process.env.VERBOSE) console.log(output.text, workspace.knack('doctor').text);
    };
    await session();
    expect(workspace.json('instincts', 'list')).toMatchObject([
      { action: expect.stringContaining(`+${MENDED}`) },
    ]);
    workspace.write({ 'sum.js': BROKEN });
    await session();
    const told = requests.map(({ text }) => text.includes('This error was fixed here before'));
    expect([told.length, told.indexOf(true)]).toEqual([turns.length, turns.length - 1]);
    if (type !== 'claude' && type !== 'codex') return;
    // With the hooks' records gone, its own transcripts teach the same.
    workspace.sh('rm -r .git/knack');
    expect(workspace.json('learn')).toMatchObject({ transcripts: 2, fixes: 1, instincts: 1 });
  });

  test('as the observer, it can neither run nor write, and its proposal is taken', async () => {
    const proposal = { trigger: 'when a job is due', action: 'Run the job.', cites: [1, 2, 3] };
    const turns = [
      { call: client.shell('touch "$TMPDIR/ran"') },
      { text: JSON.stringify({ instincts: [proposal] }) },
    ];
    const { workspace } = await setUp(
      turns,
      {},
      {},
      ({ messages, input, contents }) =>
        !/job-1/.test(JSON.stringify(messages ?? input ?? contents)) ||
        /title generator/.test(JSON.stringify(messages)),
    );
    for (const job of [1, 2, 3]) workspace.knack('exec', '--', 'echo', `job-${job}`);
    for (let tries = 0; tries < 2; tries++) {
      const { closed, output } = workspace.start(['observe', '--now'], ['knack']);
      await closed;
      if (process.env.VERBOSE) console.log(output.text);
    }
    expect(workspace.json('instincts', 'list')).toMatchObject([{ action: 'Run the job.' }]);
    expect([workspace.has('../out/ran'), workspace.status()]).toEqual([false, []]);
  });

  (type === 'claude' ? test : test.skip)('asks knack mcp, and loads a skill that evolve wrote', async () => {
    const lesson = (action) => `---\ntrigger: when formatting dates\n---\n${action}`;
    const turns = [{ call: ['mcp__knack__search_instincts', { query: 'dates' }] }, { text: 'Seen.' }];
    const { workspace, requests, command } = await setUp(
      turns,
      {},
      {
        '.knack/instincts/a.md': lesson('Format dates with dayjs.'),
        '.knack/instincts/b.md': lesson('Format dates in UTC.'),
        '.mcp.json': { mcpServers: { knack: { command: 'knack', args: ['mcp'] } } },
      },
    );
    const skill = workspace.json('instincts', 'evolve')[0].file.split('/')[2];
    turns.splice(1, 0, { call: ['Skill', { skill }] });
    const flags = ['-p', '--mcp-config', '.mcp.json', '--allowedTools', 'mcp__knack,Skill'];
    const { child, closed } = workspace.start(flags, command);
    child.stdin.end('Go.');
    await closed;
    const told = (words) => requests.findIndex(({ text }) => text.includes(words));
    expect([skill, 'with dayjs', '# Lessons on'].map(told)).toEqual([0, 1, 2]);
  });

  test('is stopped by a budget', async () => {
    const flow = { tasks: [{ id: 'a', agent: 'Go.', commands: ['mark'], budget: { turns: 2 } }] };
    const { text } = await run(calls([client.shell('node mark.js')]), flow);
    expect(text).toContain("the task's budget of 2 turns is used up");
  });
});

function record(name: string, log: string, top: string): void {
  const folder = join(REPOSITORY, 'packages/agents/test/recorded');
  const events = readFileSync(log, 'utf8')
    .split('\n')
    .filter((line) => /^\{".*\}$/.test(line) && !/"type":"system"/.test(line));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.jsonl`), `${events.join('\n').replaceAll(top.slice(1), 'work')}\n`);
}
