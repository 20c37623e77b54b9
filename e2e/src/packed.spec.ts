// The build bundles most libraries, and the packages' tests run the source. So each library is used here as it is shipped.
import { readdirSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { serveModel } from '../../tools/testing/model-server';
import { Workspace } from './rig/workspace';

const MODEL_TYPES = ['anthropic', 'azure', 'ollama', 'openai', 'openai-compatible'];

test('a model of each type edits a file, and its answer is held to a schema', async () => {
  const agents = {};
  for (const type of MODEL_TYPES) {
    const edit = ['edit', { path: `${type}.txt`, old: 'old', new: 'new' }];
    const { url } = await serveModel([{ call: edit }, { text: '{ "isDone": true }' }]);
    agents[type] = { type, model: 'scripted', baseUrl: url, apiKeyEnv: 'MODEL_LOGIN', retries: 0 };
  }
  const workspace = new Workspace('bare', {
    ...Object.fromEntries(MODEL_TYPES.map((type) => [`${type}.txt`, 'old\n'])),
    '.knack/config.json': { agents },
  });
  workspace.env.MODEL_LOGIN = 'unreal';
  const schema = { type: 'object', required: ['isDone'] };
  const tasks = MODEL_TYPES.map((type) => ({ id: type, agent: 'Renew it.', using: type, schema }));

  const { output, closed } = workspace.start(['run', workspace.workflow({ tasks })], ['knack']);
  expect({ status: await closed, text: output.text }).toMatchObject({ status: 0 });
  for (const type of MODEL_TYPES) expect(workspace.read(`${type}.txt`)).toBe('new\n');
});

test('the MCP server answers a call of a tool', async () => {
  const workspace = new Workspace('bare', {
    '.knack/instincts/dates.md': '---\ntrigger: when formatting dates\n---\nUse dayjs.',
  });
  const client = new Client({ name: 'test', version: '1' });
  const { root: cwd, env } = workspace;
  await client.connect(new StdioClientTransport({ command: 'knack', args: ['mcp'], cwd, env }));
  try {
    const { content } = await client.callTool({ name: 'search_instincts', arguments: { query: 'dates' } });
    expect(content[0].text).toContain('Use dayjs.');
  } finally {
    await client.close();
  }
});

test("a client's hook learns a fix, and shows it at the next such failure", () => {
  const workspace = new Workspace('bare', { 'a.ts': 'text.trimm();\n' });
  const send = (event) => {
    const call = { cwd: workspace.root, tool_name: 'Bash', tool_input: { command: 'tsc' } };
    workspace.write({ '../event.json': { ...call, ...event } });
    return workspace.sh('node node_modules/nx-knack/hook.js claude < ../event.json');
  };
  const failure = {
    hook_event_name: 'PostToolUseFailure',
    error: "Exit code 2\na.ts(1,6): error TS2339: Property 'trimm' does not exist on type 'string'.\n",
  };
  send(failure);
  workspace.write({ 'a.ts': 'text.trim();\n' });
  send({ hook_event_name: 'PostToolUse', tool_response: { stdout: '' } });
  workspace.reset();
  expect(send(failure)).toContain('text.trim()');
});

test('each bundled library has its licence notice', () => {
  const workspace = new Workspace('bare');
  const vendor = 'node_modules/nx-knack/dist/vendor';
  const libraries = readdirSync(workspace.path(vendor), { recursive: true }).flatMap(
    (file) => /^(.*)\.bundle\.js$/.exec(file)?.[1] ?? [],
  );
  const notices = workspace.read(`${vendor}/NOTICES.txt`);
  expect(libraries).toContain('ai');
  for (const name of libraries) expect(notices).toMatch(new RegExp(`^${name} \\d.*\\n\\n\\S`, 'm'));
});
