import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { KNACK, Sandbox } from '../../../../tools/testing/sandbox';

const clients = [];
afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));

async function connect(...flags) {
  const box = Sandbox.repository({
    '.knack/instincts/dates.md': '---\ntrigger: when formatting dates\n---\nUse dayjs.',
    '.knack/instincts/money.md': '---\ntrigger: when adding prices\n---\nCount in cents.',
    'flow.yaml': 'inputs: { name: {} }\ntasks: [{ id: a, run: "echo ${{ inputs.name }} | tee made" }]',
  });
  const client = new Client({ name: 'test', version: '1' });
  clients.push(client);
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [KNACK, 'mcp', ...flags],
      cwd: box.root,
      env: box.env,
    }),
  );
  const call = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return isError ? content[0].text : JSON.parse(content[0].text);
  };
  return { box, call, tools: (await client.listTools()).tools.map(({ name }) => name) };
}

test('it searches instincts and diagnoses output, and starts nothing', async () => {
  const { call, tools } = await connect();
  expect(tools).toEqual(['search_instincts', 'diagnose', 'list_runs', 'read_run']);
  expect(await call('search_instincts', { query: 'how to format a date' })).toMatchObject([
    { id: 'dates', action: 'Use dayjs.' },
  ]);
  expect(await call('search_instincts', { query: 'kubernetes' })).toEqual([]);
  const output = "a.ts(1,6): error TS2304: Cannot find name 'x'.\n";
  expect(await call('diagnose', { command: 'tsc | tail', exitCode: 0, output })).toMatchObject({
    failed: true,
    known: [],
  });
  expect(await call('read_run', { run: '../../x' })).toMatch(/no run/);
  expect(await call('list_runs', { limit: 0 })).toMatch(/limit/);
});

test("with --allow-run it runs the workspace's workflows, and no other", async () => {
  const { box, call } = await connect('--allow-run');
  const { runId, status } = await call('run_workflow', { file: 'flow.yaml', inputs: { name: '$(id)' } });
  expect([status, box.read('made')]).toEqual(['succeeded', '$(id)\n']);
  expect(await call('list_runs')).toMatchObject([{ runId, files: 1 }]);
  expect(await call('read_run')).toMatchObject({ runId, diff: expect.stringContaining('+$(id)') });
  expect(await call('run_workflow', { file: box.workflow({ tasks: [{ id: 'a', run: 'true' }] }) })).toMatch(
    /not in this workspace/,
  );
  expect(await call('run_workflow', { file: 'flow.yaml' })).toMatch(/"name"/);
});
