import { NX_JSON, Workspace } from './rig/workspace';

const generate = (workspace, ...args) =>
  workspace.passes('g', `nx-knack:${args[0]}`, ...args.slice(1), '--project=lib');

test('init keeps what nx.json had, says what it turned on, and can run twice', () => {
  const workspace = new Workspace('bare', { 'nx.json': '{\r\n  // mine\r\n  "analytics": false\r\n}\r\n' });
  expect(workspace.passes('g', 'nx-knack:init')).toContain('Turned on in nx.json');
  expect(workspace.read('nx.json')).toMatch(
    /^\{\r\n {2}\/\/ mine\r\n {2}"analytics": false,\r\n {2}"plugins": \[\s*"nx-knack"\s*\]\r\n\}\r\n$/,
  );
  workspace.sh('git add -A; git commit -qm init');
  expect(workspace.passes('g', 'nx-knack:init')).toContain('on already');
  expect(workspace.status()).toEqual([]);
});

test('what the generators write runs and passes, in a workspace without TypeScript or Jest', () => {
  const workspace = new Workspace('bare', {
    'lib/project.json': { name: '@shop/lib', targets: { lint: { command: 'true' } } },
    'nx.json': { ...NX_JSON, plugins: [] },
  });
  expect(generate(workspace, 'workflow', 'tidy')).toContain('nx run lib:agent-workflow\n');
  generate(workspace, 'task', 'greet');
  for (const kind of ['run', 'nx', 'agent', 'command', 'workflow'])
    generate(workspace, 'task', `a-${kind}`, `--kind=${kind}`);
  workspace.passes('run', 'lib:agent-workflow');
  const passed = workspace.json('show').tasks.filter(({ status }) => status === 'succeeded');
  expect(passed.map(({ id }) => id)).toEqual([
    'hello',
    'greet',
    'a-run',
    'a-nx',
    'a-workflow/hello',
    'a-workflow',
  ]);
  expect(workspace.run('node', ['--test', 'lib/tasks/greet.test.mjs'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('pass 2'),
  });

  expect(generate(workspace, 'workflow', 'review')).toContain('nx run lib:agent-workflow-review');
  expect(workspace.nx('g', 'nx-knack:task', 'greet', '--project=lib', '--kind=run').text).toContain(
    'has a task "greet" already',
  );
});

test('the packed product loads with require and import, and ships its schemas', () => {
  const workspace = new Workspace('bare', {
    'demo.mjs':
      "import { defineTask, runWorkflow } from 'nx-knack/core'; console.log((await runWorkflow({ name: 'd', tasks: [defineTask({ id: 'a', execute() {} })] })).status);",
  });
  expect(workspace.sh('node demo.mjs')).toBe('succeeded\n');
  const loaded = workspace.sh(`node -p "require('nx-knack/core'); Object.keys(require.cache).join()"`);
  expect(loaded).not.toMatch(/node_modules\/(nx|@nx|zod)\/|vendor\/(execa|pino)/);
  expect(
    JSON.parse(workspace.sh(`node -p "JSON.stringify(require('nx-knack/schemas/workflow.json'))"`)),
  ).toMatchObject({ required: ['tasks'], additionalProperties: false });
});
