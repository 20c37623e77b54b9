import { isRunning, pauseAt, until } from '../../tools/testing/sandbox';
import { noted } from '../../tools/testing/tasks';
import { libAndApp } from './rig/projects';
import { NX_JSON, Workspace } from './rig/workspace';

const ALL = ['run-many', '-t', 'agent-workflow'];
const copying = (rest = {}) => ({ tasks: [noted('cat ../lib/a.txt > saw; echo edit >> a.txt')], ...rest });

test('run-many is one run in which each project sees the clean tree, and affected picks the projects', () => {
  const workspace = new Workspace('bare', libAndApp({ lib: copying(), app: copying() }));
  workspace.passes(...ALL);
  expect(['app/saw', 'app/a.txt', 'lib/a.txt'].map((file) => workspace.read(file))).toEqual([
    'lib\n',
    'app\nedit\n',
    'lib\nedit\n',
  ]);
  expect(workspace.json('runs')).toHaveLength(1);
  workspace.knack('rollback');
  expect(workspace.status()).toEqual([]);

  workspace.sh('echo mine > app/new');
  const plan = workspace.passes(...ALL, '--dry-run');
  expect(plan).toMatch(
    /lib:agent-workflow .*\n {2}cache: hit.*\n {2}agents: none\n {2}tasks:\n {4}work {2}run: echo/,
  );
  expect(plan).toMatch(/app:agent-workflow .*\n {2}cache: miss/);
  workspace.passes('affected', '-t', 'agent-workflow', '--base=HEAD');
  expect([workspace.marks().slice(2), workspace.read('lib/a.txt')]).toEqual([['app'], 'lib\n']);
});

test.each([[[]], [['--batch=false']]])(
  'a project that fails, or whose file is invalid, loses only its own edits %j',
  (flags) => {
    const workspace = new Workspace('bare', {
      ...libAndApp({ lib: copying({ verify: [{ run: 'test ! -e saw' }] }), app: copying() }),
      'odd/project.json': { name: 'odd' },
      'odd/agent-workflow.yaml': 'tasks:\n  - id: a\n    rnu: x\n',
    });
    const { status, text } = workspace.nx(...ALL, ...flags);
    expect([status, workspace.status()]).toEqual([1, [' M app/a.txt', '?? app/saw']]);
    expect(text).toContain('odd/agent-workflow.yaml:3: unknown key "rnu". Did you mean "run"?');
  },
);

test('targets are named by their files and the options, and a shared workflow goes to projects by tag or name', () => {
  const workflows = [
    { file: 'tools/tidy.workflow.yaml', projects: ['tag:type:*'] },
    { file: 'tools/all.yaml', projects: ['*', '!lib'], target: 'everything' },
  ];
  const workspace = new Workspace('bare', {
    ...libAndApp({ lib: copying() }),
    'nx.json': {
      ...NX_JSON,
      plugins: [{ plugin: 'nx-knack', options: { targetName: 'chore', workflows } }],
    },
    'lib/review.workflow.ts': "export default { edits: false, tasks: [{ id: 'a', run: 'true' }] };",
    'tools/tidy.workflow.yaml': { tasks: [noted('touch tidied')] },
    'tools/all.yaml': { cache: false, tasks: [noted()] },
  });
  const targetsOf = (name) => {
    const { targets } = JSON.parse(workspace.nx('show', 'project', name, '--json').stdout);
    return Object.fromEntries(Object.entries(targets).map(([target, { cache }]) => [target, cache]));
  };
  expect(targetsOf('lib')).toEqual({
    chore: false,
    'chore-patch': true,
    'chore-review': true,
    'chore-tidy': false,
    'chore-tidy-patch': true,
  });
  expect(targetsOf('app')).toEqual({ everything: false });
  workspace.passes('run-many', '-t', 'chore-tidy');
  expect(workspace.status()).toEqual(['?? lib/tidied']);
});

describe('an agent', () => {
  const withAgent = (files = {}) =>
    new Workspace('bare', {
      ...libAndApp(
        { lib: { tasks: [{ id: 'ask', agent: 'Edit' }], verify: [{ nx: 'test' }] } },
        { test: { command: 'cat lib/a.txt >> $OUT/tested', cache: true } },
      ),
      '.knack/config.json': {
        agents: { mine: { type: 'command', command: ['sh', '-c', 'pwd >> $OUT/marks; echo edit > a.txt'] } },
        defaultAgent: 'mine',
      },
      ...files,
    });

  test('works in a copy, where Nx checks see its edits', () => {
    const workspace = withAgent();
    expect(workspace.passes('run', 'lib:agent-workflow')).toContain('worked in a copy');
    expect(workspace.marks()[0].startsWith(workspace.root)).toBe(false);
    expect([workspace.marks('tested').slice(0, 2), workspace.status()]).toEqual([
      ['lib', 'edit'],
      [' M lib/a.txt'],
    ]);
  });
});

describe('when Nx is', () => {
  const pausing = {
    tasks: [noted('echo edit >> a.txt'), { id: 'slow', run: `echo half >> a.txt; ${pauseAt('paused')}` }],
  };

  async function interrupted(signal) {
    const workspace = new Workspace('bare', libAndApp({ lib: pausing }));
    const run = workspace.start(['run', 'lib:agent-workflow'], ['nx']);
    const task = await workspace.marked('paused');
    process.kill(-run.child.pid, signal);
    await until(() => workspace.json('show').status !== 'running');
    return { workspace, task };
  }

  test('stopped by Ctrl-C, the task is ended and the tree restored', async () => {
    const { workspace, task } = await interrupted('SIGINT');
    expect([workspace.json('show').status, workspace.status(), isRunning(task)]).toEqual([
      'rolled-back',
      [],
      false,
    ]);
  });

  test('killed, the next run is refused, and resume goes on without repeating a task', async () => {
    const { workspace, task } = await interrupted('SIGKILL');
    expect(workspace.nx('run', 'lib:agent-workflow')).toMatchObject({
      status: 1,
      text: expect.stringContaining('knack resume'),
    });
    const resuming = workspace.start(['resume'], ['knack']);
    await until(() => workspace.marks('paused').length === 2);
    expect(isRunning(task)).toBe(false);
    workspace.go();
    expect([await resuming.closed, workspace.read('lib/a.txt'), workspace.marks()]).toEqual([
      0,
      'lib\nedit\nhalf\n',
      ['lib'],
    ]);
  });

  test('killed, rollback undoes the half-made edits', async () => {
    const { workspace, task } = await interrupted('SIGKILL');
    expect([workspace.knack('rollback').status, workspace.status(), isRunning(task)]).toEqual([0, [], false]);
  });
});
