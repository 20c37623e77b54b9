import { scripted } from '../../tools/testing/agents';
import { countStarts } from './rig/starts';
import { Workspace } from './rig/workspace';

/** Fails with an error in tsc's words while the project's source holds the check's own name. */
const CHECK = `! grep -q "$1" src/index.ts || { echo "src/index.ts(1,1): error TS2322: It holds $1."; exit 2; }\n`;
const check = (name: string, more = {}) => ({
  command: `sh ../../check.sh ${name}`,
  options: { cwd: '{projectRoot}' },
  cache: true,
  ...more,
});
const TARGETS = {
  typecheck: check('typecheck', { dependsOn: ['^typecheck'] }),
  lint: check('lint'),
  test: check('test'),
};
const HEAL = { tasks: [{ id: 'repair', fix: { nx: ['typecheck', 'lint', 'test'] } }] };

function shop(files = {}, agent = 'echo sound > src/index.ts') {
  return new Workspace('bare', {
    'check.sh': CHECK,
    '.knack/config.json': { agents: scripted('a', agent), defaultAgent: 'a' },
    'libs/cart/project.json': { name: 'cart', implicitDependencies: ['money'], targets: TARGETS },
    'libs/money/project.json': { name: 'money', targets: { typecheck: TARGETS.typecheck } },
    'libs/cart/src/index.ts': 'sound\n',
    'libs/money/src/index.ts': 'sound\n',
    ...files,
  });
}

test('a repair in place runs its three checks in one Nx, and one failure hides no other', () => {
  const workspace = shop({
    'libs/cart/src/index.ts': 'typecheck lint\n',
    'libs/cart/agent-workflow.yaml': { ...HEAL, isolation: 'none' },
  });
  const starts = countStarts(workspace);
  workspace.passes('run', 'cart:agent-workflow');
  // The user's command, the cached target, and a round of checks on each side of the edit.
  expect(starts()).toBe(4);
  expect(workspace.marks('calls')).toEqual(['a']);
  expect(workspace.read('../out/a-1')).toMatch(
    /libs\/cart\/src\/index.ts:1:1[^]*holds typecheck[^]*holds lint/,
  );
});

test("a dependency's error is told with its own path, and no agent is paid where it may not edit", () => {
  const workspace = shop(
    {
      'libs/money/src/index.ts': 'typecheck\n',
      'libs/cart/agent-workflow.yaml': { ...HEAL, cache: false },
      'libs/cart/wide.workflow.yaml': { ...HEAL, cache: false, writes: ['.', '../money'] },
    },
    'echo sound > ../money/src/index.ts',
  );
  expect(workspace.nx('run', 'cart:agent-workflow').text).toMatch(
    /money is outside "writes"[^]*libs\/money\/src\/index.ts:1:1/,
  );
  expect(workspace.marks('calls')).toEqual([]);

  workspace.passes('run', 'cart:agent-workflow-wide');
  expect(workspace.read('../out/a-1')).toContain('libs/money/src/index.ts');
  expect(workspace.read('../out/a-1')).not.toContain('cart/src/index.ts');
});

test('a target that the project lacks is skipped, and one that no project has is bad input', () => {
  const workspace = shop({
    'libs/money/agent-workflow.yaml': { ...HEAL, cache: false },
    'libs/money/lone.workflow.yaml': { cache: false, tasks: [{ id: 'repair', fix: { nx: 'test' } }] },
    'libs/money/typo.workflow.yaml': { tasks: [{ id: 'repair', fix: { nx: 'lnit' } }] },
  });
  expect(workspace.passes('run', 'money:agent-workflow')).toContain(
    'money has no target "lint", so that was skipped',
  );
  expect(workspace.passes('run', 'money:agent-workflow-lone')).toContain('money has no target "test"');
  expect(workspace.nx('run', 'money:agent-workflow-typo').text).toContain(
    'no project has a target "lnit". Did you mean "lint"?',
  );
  expect(workspace.marks('calls')).toEqual([]);
});

test.each(['static', 'stream', 'summary'])(
  'knack exec gives each error its project and path in the style %s',
  (style) => {
    const workspace = shop({ 'libs/cart/src/index.ts': 'lint\n', 'libs/money/src/index.ts': 'typecheck\n' });
    const { stdout } = workspace.knack(
      'exec',
      '--json',
      '--',
      'nx',
      'run-many',
      '-t',
      'lint,typecheck',
      `--output-style=${style}`,
    );
    expect(
      JSON.parse(stdout)
        .diagnostics.map(({ project, path }) => `${project} ${path}`)
        .sort(),
    ).toEqual(['cart libs/cart/src/index.ts', 'money libs/money/src/index.ts']);
  },
);

test('each project of a batch has its own .env files, in a copy too, and its patch is stored under their hash', () => {
  const flow = { tasks: [{ id: 'a', run: "echo ${{ env.URL || 'none' }} > url.txt" }] };
  const workspace = shop({
    '.gitignore': 'node_modules\n.nx\n.env\n',
    'libs/cart/.env': 'URL=cart\n',
    'libs/money/.env': 'URL=money\n',
    'libs/cart/agent-workflow.yaml': flow,
    'libs/money/agent-workflow.yaml': { ...flow, isolation: 'worktree' },
  });
  const urls = () => {
    workspace.reset();
    workspace.passes('run-many', '-t', 'agent-workflow');
    return workspace.sh('cat libs/*/url.txt');
  };
  expect(urls()).toBe('cart\nmoney\n');
  workspace.write({ 'libs/cart/.env': 'URL=other\n' });
  expect(urls()).toBe('other\nmoney\n');
});

test('a cached target that is called for its edits makes them each time', () => {
  const targets = {
    lint: TARGETS.lint,
    'lint:fix': { command: 'echo sound > libs/cart/src/index.ts', cache: true },
  };
  const workspace = shop({
    'libs/cart/project.json': { name: 'cart', targets },
    'libs/cart/src/index.ts': 'lint\n',
    'libs/cart/agent-workflow.yaml': { cache: false, tasks: [{ id: 'a', nx: 'lint:fix' }] },
    'libs/cart/heal.workflow.yaml': {
      cache: false,
      tasks: [{ id: 'a', fix: { nx: 'lint' }, using: [], fixers: ['nx run cart:lint:fix'] }],
    },
  });
  for (const target of ['agent-workflow', 'agent-workflow', 'agent-workflow-heal', 'agent-workflow-heal']) {
    workspace.reset();
    workspace.passes('run', `cart:${target}`);
    expect(workspace.read('libs/cart/src/index.ts')).toBe('sound\n');
  }
});

test('with the daemon on, an edit to the lockfile costs one agent call and no reset', () => {
  const workspace = shop(
    {
      'libs/cart/src/index.ts': 'lint\n',
      'libs/cart/agent-workflow.yaml': { ...HEAL, isolation: 'none', writes: ['../..'] },
    },
    'echo sound > src/index.ts; echo >> ../../package-lock.json; sleep 1',
  );
  workspace.env.NX_DAEMON = 'true';
  workspace.write({
    '.knack/config.json': { ...JSON.parse(workspace.read('.knack/config.json')), install: false },
  });
  expect(workspace.passes('run', 'cart:agent-workflow')).not.toContain('nx reset');
  expect([workspace.marks('calls'), workspace.read('libs/cart/src/index.ts')]).toEqual([['a'], 'sound\n']);
});

test('under knack run, a lacking target is skipped, one that an edit takes away fails, and no project is bad input', () => {
  const workspace = shop();
  const run = (cwd, flow) => workspace.run('knack', ['run', workspace.workflow(flow)], { cwd });
  const heal = { tasks: [{ id: 'repair', fix: { nx: 'test' } }] };
  expect(run('libs/money', heal).text).toContain('money has no target "test"');
  expect(run('', heal).text).toContain('this folder is in no project');
  expect(workspace.marks('calls')).toEqual([]);

  const tasks = [{ id: 'a', run: `sed -i 's/"lint"/"lnt"/' ../cart/project.json` }];
  const removed = run('libs/money', { writes: ['..'], tasks, verify: [{ nx: 'cart:lint' }] });
  expect(removed).toMatchObject({ status: 1, text: expect.stringContaining('has it no longer') });
});
