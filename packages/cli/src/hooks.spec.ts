import { spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import Libsql from 'libsql';
import { REPOSITORY, Sandbox } from '../../../tools/testing/sandbox';

const HOOK = join(REPOSITORY, 'hook.js');
const ERROR = "a.ts(1,6): error TS2339: Property 'trimm' does not exist on type 'string'.\n";
const repository = (files = {}) => Sandbox.repository({ 'a.ts': 'text.trimm();\n', ...files });
const observations = (box) =>
  box
    .sh('cat .git/knack/learning/observations/*')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

function send(box, client, payload, env = {}) {
  const input =
    typeof payload === 'string' ? payload : JSON.stringify({ cwd: box.root, session_id: 's', ...payload });
  const { status, stdout } = spawnSync(process.execPath, [HOOK, client], {
    cwd: box.root,
    env: { ...box.env, ...env },
    input,
    encoding: 'utf8',
  });
  expect(status).toBe(0);
  return stdout && JSON.parse(stdout).hookSpecificOutput;
}

/** How each client tells of a command. */
const RAN = {
  claude: (_, id, code, output) => ({
    ...(code
      ? { hook_event_name: 'PostToolUseFailure', error: `Exit code ${code}\n${output}` }
      : { hook_event_name: 'PostToolUse', tool_response: { stdout: output } }),
    ...{ tool_name: 'Bash', tool_input: { command: 'tsc' }, tool_use_id: id },
  }),
  codex(box, id, code, output) {
    box.write({
      '../out/rollout': `${JSON.stringify({ payload: { type: 'item_completed', item: { id, exit_code: code } } })}\n{"call_id":"${id}"}\n`,
    });
    return {
      hook_event_name: 'PostToolUse',
      tool_name: 'Bash',
      tool_input: { command: 'tsc' },
      tool_response: output,
      tool_use_id: id,
      transcript_path: join(box.out, 'rollout'),
    };
  },
  gemini: (_, id, code, output) => ({
    hook_event_name: 'AfterTool',
    tool_name: 'run_shell_command',
    tool_input: { command: 'tsc' },
    tool_response: {
      llmContent: `<untrusted_context>\nOutput: ${output || '(empty)'}${code ? `\nExit Code: ${code}` : ''}\nProcess Group PGID: 7\n</untrusted_context>`,
    },
  }),
  opencode: (_, id, exit, output) => ({
    input: { tool: 'bash', callID: id, args: { command: 'tsc' } },
    output: { output, metadata: { exit } },
  }),
};

function learn(box, client = 'claude') {
  send(box, client, RAN[client](box, 'one', 2, ERROR));
  box.write({ 'a.ts': 'text.trim();\n' });
  send(box, client, RAN[client](box, 'two', 0, ''));
}

test.each(Object.keys(RAN))("%s's failure and its fix are learned, and shown the next time", (client) => {
  const box = repository();
  learn(box, client);
  const payload = RAN[client](box, 'three', 2, ERROR);
  expect(send(box, client, payload)).toEqual({
    hookEventName: payload.hook_event_name,
    additionalContext: expect.stringContaining('+text.trim();'),
  });
  expect(observations(box).map(({ exitCode }) => exitCode)).toEqual([2, 0, 2]);
  expect(box.json('fixes')).toMatchObject([client === 'gemini' ? {} : { failed: ['one'], fixedBy: 'two' }]);
  expect(send(box, client, payload, { KNACK_NO_INSTINCTS: '1' })).toBe('');
});

test('prompts, edits and subagents are recorded; secrets are not, and long output keeps its error and its end', () => {
  const box = repository();
  const secret = ['plum', 'tree', '42'].join('');
  const tool = (name, input, response = {}) =>
    send(
      box,
      'claude',
      { hook_event_name: 'PostToolUse', tool_name: name, tool_input: input, tool_response: response },
      { MY_TOKEN: secret },
    );
  send(box, 'claude', { hook_event_name: 'UserPromptSubmit', prompt: `Use password=${secret}` });
  tool('Edit', { file_path: box.path('a.ts'), old_string: 'a', new_string: secret });
  tool(
    'Agent',
    { description: 'look', subagent_type: 'qa' },
    { status: 'completed', content: [{ text: 'Found it.' }] },
  );
  box.write({ 'config.ts': `API_KEY="${secret}"` });
  tool(
    'Bash',
    { command: `pytest -k ${secret} | cat` },
    { stdout: `${'.\n'.repeat(9000)}E   ValueError: bad ${secret}\n${'.\n'.repeat(9000)}1 failed in 2s` },
  );
  expect(observations(box)).toMatchObject([
    { kind: 'prompt' },
    { edits: [{ path: 'a.ts' }] },
    { kind: 'task', output: 'Found it.' },
    { output: expect.stringMatching(/^E {3}ValueError[^]{0,4000}1 failed in 2s$/) },
  ]);
  expect([box.sh(`grep -rl ${secret} .git || true`), box.sh('find .git/knack -perm /077')]).toEqual(['', '']);
});

test('thirty at once lose nothing', async () => {
  const box = repository();
  const all = (code) =>
    Array.from({ length: 15 }, (_, index) => {
      const child = spawn(process.execPath, [HOOK, 'claude'], { cwd: box.root, env: box.env });
      child.stdin.end(
        JSON.stringify({ cwd: box.root, ...RAN.claude(box, `${code}-${index}`, code, code ? ERROR : '') }),
      );
      return new Promise((resolve) => child.once('exit', resolve));
    });
  await Promise.all([...all(1), ...all(2)]);
  box.write({ 'a.ts': 'text.trim();\n' });
  await Promise.all(all(0));
  const closed = box.json('fixes').flatMap(({ failed }) => failed);
  expect([observations(box).length, closed.length, new Set(closed).size]).toEqual([45, 30, 30]);
});

test('bad input, a full disk and a locked database leave the host alone, and doctor tells of them', () => {
  const box = repository();
  for (const junk of [
    '',
    'null',
    '[]',
    '{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":7}',
    '{"half',
  ])
    send(box, 'gemini', junk);
  box.knack('instincts', 'list');
  const db = new Libsql(box.path('.git/knack/learning/index.db'));
  db.exec('BEGIN EXCLUSIVE');
  learn(box);
  send(box, 'claude', RAN.claude(box, 'three', 2, ERROR));
  db.exec('ROLLBACK');
  db.close();
  expect(box.json('instincts', 'list')).toMatchObject([{ confidence: 0.3 }]);
  const { stdout } = box.knack('doctor');
  for (const words of ['gemini: last fault', 'was not JSON', 'claude: last event', 'it was locked'])
    expect(stdout).toContain(words);

  box.sh('cd .git/knack/learning/observations; for f in *; do ln -sf /dev/full $f; done');
  send(box, 'opencode', RAN.opencode(box, 'four', 0, ''));
  expect(box.knack('doctor').stdout).toMatch(/opencode: last fault.*ENOSPC/);
});

test.each([
  ['it is turned off', { '.knack/config.json': '// ours\n{ "learning": false }' }, {}],
  ["it is a workflow's own session", {}, { KNACK_RUN_ID: 'run' }],
])('nothing is written when %s', (_, files, env) => {
  const box = repository(files);
  send(box, 'claude', RAN.claude(box, 'one', 2, ERROR), env);
  expect(box.has('.git/knack')).toBe(false);
});

test('where the state folder is read-only, events wait in the workspace and are learned from later', () => {
  const box = repository();
  const edit = {
    hook_event_name: 'PostToolUse',
    tool_name: 'Edit',
    tool_input: { file_path: 'a.ts', old_string: 'trimm', new_string: 'trim' },
  };
  for (const payload of [RAN.claude(box, 'one', 2, ERROR), edit, RAN.claude(box, 'two', 0, '')])
    send(box, 'claude', payload, { KNACK_STATE_DIR: '/sys/knack' });
  expect([box.sh('git status --porcelain'), box.json('instincts', 'list').length]).toEqual(['', 1]);
});

test("learn reads this workspace's transcripts, and twice is once", () => {
  const box = repository();
  const lines = (rows) =>
    rows
      .map((row, index) => `${JSON.stringify({ timestamp: new Date(1.7e12 + index * 1000), ...row })}\n`)
      .join('');
  const claude = (cwd) =>
    [
      ['Bash', { command: 'tsc' }, { is_error: true, content: `Exit code 2\n${ERROR}` }],
      ['Edit', { file_path: `${cwd}/a.ts`, old_string: 'text.trimm()', new_string: 'text.trim()' }, {}],
      ['Bash', { command: 'tsc' }, { content: '' }],
    ].flatMap(([name, input, result], id) => [
      { cwd, sessionId: cwd, message: { content: [{ type: 'tool_use', id: `t${id}`, name, input }] } },
      {
        cwd,
        sessionId: cwd,
        message: { content: [{ type: 'tool_result', tool_use_id: `t${id}`, ...result }] },
      },
    ]);
  const ran = (id, command, code, output = '') => ({
    payload: {
      type: 'item_completed',
      item: {
        type: 'CommandExecution',
        id,
        command: ['sh', '-c', command],
        exit_code: code,
        aggregated_output: output,
      },
    },
  });
  const folder = `../home/.claude/projects/${box.root.replace(/\W/g, '-')}`;
  box.write({
    [`${folder}/one.jsonl`]: `${lines(claude(box.root))}junk\n`,
    [`${folder}-other/two.jsonl`]: lines(claude(`${box.root}-other`)),
    '../home/.codex/sessions/2023/rollout.jsonl': lines([
      { type: 'session_meta', payload: { id: 'c', cwd: box.root } },
      ran('c0', 'node a.js', 1, "Error: Cannot find module 'pad'"),
      ran('c1', 'npm install pad', 0),
      ran('c2', 'node a.js', 0),
    ]),
  });
  expect(box.json('learn')).toEqual({ transcripts: 2, events: 6, fixes: 2, instincts: 2 });
  expect(box.knack('learn')).toMatchObject({
    stdout: expect.stringContaining('0 events, 0 fixes'),
    stderr: expect.stringContaining('1 of 3'),
  });
});
