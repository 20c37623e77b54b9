import { scripted } from '../../tools/testing/agents';
import { pauseAt } from '../../tools/testing/sandbox';
import { Workspace } from './rig/workspace';

function onBranch(targets, files = {}) {
  const workspace = new Workspace('bare', {
    'libs/coverage/project.json': { name: 'coverage', targets },
    'libs/coverage/index.js': '',
    ...files,
  });
  workspace.sh('git checkout -qb work');
  return workspace;
}

test("an agent's edit to a package leaves no pass in Nx's cache, though the agent ran the target", () => {
  const cheat = "echo 'exports.rate = 2;' > node_modules/money/index.js; nx test coverage >&2";
  const workspace = onBranch(
    { test: { command: 'node libs/coverage/index.js', cache: true } },
    {
      'node_modules/money/index.js': '',
      '.knack/config.json': { agents: scripted('a', cheat, 'echo DECLINE: no'), defaultAgent: 'a' },
    },
  );
  workspace.write({ 'libs/coverage/index.js': "require('node:assert').equal(require('money').rate, 2);" });
  const { status, text } = workspace.knack('heal');
  expect(text).toContain('its changes to node_modules/money/index.js were put back');
  expect(status).toBe(1);
  expect(workspace.nx('test', 'coverage').status).toBe(1);
});

test('saves during a check stay and are no failure, and a declared output is discarded by name', async () => {
  const command = `mkdir -p reports; date +%N > reports/junit.xml; ${pauseAt('checking')}`;
  const outputs = ['{workspaceRoot}/reports', '{projectRoot}'];
  const workspace = onBranch({ test: { command, outputs } });
  const check = workspace.start(['heal', '--check', '--all'], ['knack']);
  await workspace.marked('checking');
  workspace.write({ 'libs/coverage/limit.ts': 'new\n', 'libs/coverage/index.js': '// saved\n' });
  workspace.go();
  expect(await check.closed).toBe(0);
  expect(check.output.text).toContain('Discarded what the checks wrote to reports/junit.xml');
  expect(check.output.text).not.toContain('knack rollback');
  expect(workspace.status()).toEqual([' M libs/coverage/index.js', '?? libs/coverage/limit.ts']);
});

test('where no project is affected, the summary says so and not that the checks pass', () => {
  const { status, text } = onBranch({ test: { command: 'false' } }).knack('heal');
  expect(text).toMatch(/No project is affected.*--all/);
  expect(text).not.toContain('pass already');
  expect(status).toBe(0);
});

test('a target that no project has is bad input, though the graph that Nx stored still has it', () => {
  const workspace = onBranch({ test: { command: 'true' }, lint: { command: 'true' } });
  workspace.passes('show', 'projects');
  workspace.write({
    'libs/coverage/project.json': { name: 'coverage', targets: { test: { command: 'true' } } },
  });
  const { status, text } = workspace.knack('heal', '--targets=test,lint');
  expect(text).toContain('no project has a target "lint"');
  expect(status).toBe(2);
});

test('a dependency that failed by chance lets the tasks behind it run', () => {
  const workspace = onBranch({
    build: {
      command: 'test -e $OUT/built || { touch $OUT/built; echo Error: the network is down; exit 1; }',
    },
    test: { dependsOn: ['build'], command: 'echo "libs/coverage/index.js(1,1): error TS2304: New."; exit 2' },
  });
  const { status, text } = workspace.knack('heal', '--check', '--all');
  expect(text).toMatch(/1 error is left, in `nx run coverage:test`[^]*coverage:build.* is flaky/);
  expect(status).toBe(1);
});

test("a test that skips itself without an agent's key leaves no pass in Nx's cache", () => {
  const workspace = onBranch(
    { test: { command: 'node libs/coverage/live.test.js', cache: true } },
    {
      'libs/coverage/live.test.js': 'if (process.env.OPENAI_API_KEY) process.exit(1);',
      '.knack/config.json': { agents: { a: { type: 'command', command: ['sh', 'tools/ask-codex.sh'] } } },
    },
  );
  workspace.env.OPENAI_API_KEY = 'made-up-key-for-a-test';
  expect(workspace.knack('heal', '--check', '--all').status).toBe(0);
  expect(workspace.nx('test', 'coverage').status).toBe(1);
});
