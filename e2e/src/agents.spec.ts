import { serveModel } from '../../tools/testing/model-server';
import { Workspace } from './rig/workspace';

const project = (name) => ({
  [`${name}/project.json`]: { name, targets: { test: { command: 'node test.js', options: { cwd: name } } } },
  [`${name}/sum.js`]: 'exports.add = (a, b) => a - b;\n',
  [`${name}/test.js`]: "require('node:assert').equal(require('./sum.js').add(1, 2), 3);\n",
});
const MEND = { text: 'FILE: sum.js\n```\nexports.add = (a, b) => a + b;\n```' };

async function setUp(turns, files) {
  const { url, requests } = await serveModel(turns);
  const model = { type: 'ollama', baseUrl: url, model: 'scripted', price: { input: 1000, output: 0 } };
  const agents = { first: model, second: model, me: { type: 'person' } };
  const workspace = new Workspace('bare', {
    ...files,
    '.knack/config.json': { agents, defaultAgent: 'first' },
  });
  const nx = async (...args) => {
    const { output, closed } = workspace.start(args, ['nx']);
    return { status: await closed, text: output.text };
  };
  return { workspace, nx, requests };
}

test('heal is paid for once, by agent, and all its projects share one budget', async () => {
  const { workspace, nx, requests } = await setUp([MEND], { ...project('a'), ...project('b') });
  workspace.passes('g', 'nx-knack:workflow', 'heal', '--project=a');
  workspace.sh('cp a/agent-workflow.yaml b; git add -A; git commit -qm heal');
  const { text } = await nx('run-many', '-t', 'agent-workflow', '--budget=usd=0.1', '--parallel=1');
  expect(text).toMatch(/Spent: \$0.10, 110 tokens, 1 turn/);
  expect(text).toContain("the whole run's budget of $0.10 is used up");
  const [mended, ...others] = workspace.status();
  expect([others, requests.length]).toEqual([[], 1]);

  const target = `${mended[3]}:agent-workflow`;
  workspace.reset();
  expect((await nx('run', target)).text).toContain('Saved by the cache: $0.10');
  expect([workspace.status(), requests.length]).toEqual([[mended], 1]);

  workspace.reset();
  expect((await nx('run', target, '--agent=second', '--dry-run')).text).toMatch(
    /cache: miss\s+why: --agent changed.*\s+agents: second\s+at most: \$2.00/,
  );
  expect((await nx('run', target, '--agent=me', '--no-instincts')).text).toContain('knack resume');
  workspace.sh(`sed -i 's/a - b/a + b/' ${mended.slice(3)}`);
  expect([workspace.knack('resume').status, workspace.status()]).toEqual([0, [mended]]);
});

test('review gives findings that are cached, and the other ready workflows are sound', async () => {
  const findings = [{ file: 'sum.js', severity: 'high', message: 'It subtracts.' }];
  const { workspace, nx, requests } = await setUp(
    [{ text: JSON.stringify({ summary: 'One bug.', findings }) }],
    project('a'),
  );
  for (const name of ['review', 'migrate', 'add-tests', 'heal'])
    workspace.passes('g', 'nx-knack:workflow', name, '--project=a');
  expect((await nx('run', 'a:agent-workflow')).text).toContain('It subtracts.');
  expect((await nx('run', 'a:agent-workflow')).text).toContain('Saved by the cache at each replay: $0.10');
  expect(
    JSON.parse(workspace.read('.knack/out/a/agent-workflow/run.json')).tasks[0].outputs.findings,
  ).toEqual(findings);
  expect(requests.map(({ body }) => body.tools.map((tool) => tool.function.name))).toEqual([
    ['list', 'search', 'read'],
  ]);

  expect(
    workspace.knackIn('a', 'run', 'migrate.workflow.yaml', '--input=goal=x', '--dry-run').stdout,
  ).toContain('fix: test');
  expect(workspace.knackIn('a', 'run', 'heal.workflow.yaml', '--dry-run').stdout).toContain('fix: test');
  expect(workspace.knackIn('a', 'run', 'add-tests.workflow.yaml', '--dry-run').stdout).toMatch(
    /before +nx: test/,
  );
});
