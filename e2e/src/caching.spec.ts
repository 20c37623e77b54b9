import { pauseAt } from '../../tools/testing/sandbox';
import { noted } from '../../tools/testing/tasks';
import { libAndApp } from './rig/projects';
import { Workspace } from './rig/workspace';

const RUN = ['run', 'lib:agent-workflow'];
const appending = { tasks: [noted('echo edit >> a.txt')] };
const inLib = (workspace) => workspace.picture(/^(?!lib)/);

test.each(['false', 'true'])(
  'a hit puts every kind of edit in the tree and runs no task, with NX_DAEMON=%s',
  (daemon) => {
    const edit =
      'rm gone; mv a.txt b.txt; chmod +x run.sh; printf "\\000\\377" > blob; ln -s b.txt link; mkdir -p d/e';
    const workspace = new Workspace('bare', {
      ...libAndApp({ lib: { tasks: [noted(edit)] } }),
      'lib/gone': '',
      'lib/run.sh': '',
    });
    workspace.env.NX_DAEMON = daemon;
    workspace.passes(...RUN);
    const edited = inLib(workspace);
    expect(workspace.status().every((line) => line.includes(' lib/'))).toBe(true);

    expect(workspace.passes(...RUN)).toContain('up to date');
    expect(workspace.knack('rollback').status).toBe(0);
    expect(workspace.status()).toEqual([]);
    expect(workspace.passes(...RUN)).toContain('replayed from the cache');
    expect([inLib(workspace), workspace.marks()]).toEqual([edited, ['lib']]);
  },
);

test('the key covers the dependencies, the files that the workflow loads, its inputs and its agent, and nothing else', () => {
  const agent = (name) => ({ type: 'command', command: ['sh', 'tools/agent.sh', name] });
  const workflow = {
    inputs: { word: { default: 'x' } },
    isolation: 'none',
    tasks: [
      noted('sh ../tools/script.sh; echo ${{ inputs.word }} ${{ env.LEVEL }} > made'),
      { id: 'code', uses: '../tools/task.ts' },
      { id: 'ask', agent: 'Hello' },
    ],
  };
  const workspace = new Workspace('bare', {
    ...libAndApp({ app: workflow }),
    '.knack/config.json': { agents: { one: agent('one'), two: agent('two') }, defaultAgent: 'one' },
    'tools/agent.sh': '',
    'tools/script.sh': '',
    'tools/task.ts': "import './imported'; export default { execute() {} };",
    'tools/imported.ts': '',
    'README.md': '',
  });
  workspace.env.LEVEL = '1';
  const ran = (change, ...flags) => {
    workspace.reset();
    workspace.sh(`rm -f $OUT/marks; ${change}`);
    workspace.passes('run', 'app:agent-workflow-patch', ...flags);
    return workspace.marks().length === 1;
  };
  expect(ran('true')).toBe(true);
  expect([workspace.has('app/made'), ran('echo x >> README.md')]).toEqual([false, false]);
  const files = ['lib/a.txt', 'tools/agent.sh', 'tools/script.sh', 'tools/imported.ts', '.knack/config.json'];
  expect(files.filter((file) => !ran(`echo >> ${file}`))).toEqual([]);
  expect([ran('true', '--agent=two'), ran('true', '--input', 'word=a,b c')]).toEqual([true, true]);

  // The patch that was proposed is the one that the main target replays.
  workspace.passes('run', 'app:agent-workflow', '--input', 'word=a,b c');
  expect([workspace.read('app/made'), workspace.marks()]).toEqual(['a,b c 1\n', ['app']]);
  workspace.env.LEVEL = '2';
  expect(ran('true')).toBe(true);
});

test('a rejected patch does not come back, and its successor is cached', () => {
  const workspace = new Workspace(
    'bare',
    libAndApp({ lib: { tasks: [noted('wc -l < $OUT/marks | tr -d " " > made')] } }),
  );
  workspace.passes(...RUN);
  workspace.knack('rollback', '--reject');
  workspace.passes(...RUN);
  workspace.knack('rollback');
  workspace.passes(...RUN);
  expect([workspace.read('lib/made'), workspace.marks()]).toEqual(['2\n', ['lib', 'lib']]);
});

test('a read-only workflow is cached with its artifacts, and a dry run of it is not', () => {
  const workspace = new Workspace(
    'bare',
    libAndApp({ lib: { edits: false, tasks: [noted('echo found > $KNACK_ARTIFACTS/report.txt')] } }),
  );
  expect(workspace.passes(...RUN, '--dry-run')).toContain('cache: miss');
  workspace.passes(...RUN);
  expect(workspace.passes(...RUN, '--dry-run')).toContain('cache: hit');
  workspace.sh('rm -r .knack');
  workspace.passes(...RUN);
  expect(workspace.read('.knack/out/lib/agent-workflow/artifacts/work/report.txt')).toBe('found\n');
  expect([workspace.marks(), workspace.status()]).toEqual([['lib'], []]);
});

test('a workflow with an undo is never cached, and --skip-nx-cache runs one that is', () => {
  const workspace = new Workspace(
    'bare',
    libAndApp({ lib: appending, app: { tasks: [noted('', { undo: 'true' })] } }),
  );
  workspace.passes('run-many', '-t', 'agent-workflow');
  workspace.reset();
  workspace.passes('run', 'app:agent-workflow');
  workspace.passes(...RUN, '--skip-nx-cache');
  expect(workspace.marks()).toEqual(['lib', 'app', 'app', 'lib']);
});

describe('no result is stored under the hash of another tree', () => {
  const test_ = { test: { command: 'cat lib/a.txt >> $OUT/tested', cache: true } };

  test('a command that mixes edits with other cached tasks is refused, unless they come first', () => {
    const workspace = new Workspace('bare', libAndApp({ lib: appending }, test_));
    const { status, text } = workspace.nx('run-many', '-t', 'agent-workflow,test', '-p', 'lib');
    expect([status, workspace.marks()]).toEqual([1, []]);
    expect(text).toMatch(/nx run-many -t agent-workflow -p lib\n +nx run-many -t test -p lib/);
    workspace.write({
      'lib/project.json': { name: 'lib', targets: { ...test_, 'agent-workflow': { dependsOn: ['test'] } } },
    });
    workspace.passes(...RUN);
    expect(workspace.read('lib/a.txt')).toBe('lib\nedit\n');
  });

  test('a check sees an edit that keeps the mtime of the file', () => {
    const workflow = {
      cache: false,
      tasks: [
        { id: 'b', nx: 'test' },
        { id: 'c', run: 'touch -r a.txt $OUT/t; echo two > a.txt; touch -r $OUT/t a.txt' },
        { id: 'd', nx: 'test' },
      ],
    };
    const workspace = new Workspace('bare', libAndApp({ lib: workflow }, test_));
    workspace.sh('touch -t 202001010000 lib/a.txt');
    workspace.passes(...RUN);
    expect(workspace.marks('tested')).toEqual(['lib', 'two']);
  });

  test('a command from a second terminal stores nothing while a run edits in place', async () => {
    const workflow = {
      tasks: [noted(pauseAt('paused'))],
    };
    const workspace = new Workspace('bare', libAndApp({ lib: workflow }, test_));
    const run = workspace.start(RUN, ['nx']);
    await workspace.marked('paused');
    workspace.passes('run', 'lib:test');
    workspace.go();
    expect(await run.closed).toBe(0);
    for (let again = 0; again < 2; again++) workspace.passes('run', 'lib:test');
    expect(workspace.marks('tested')).toHaveLength(2);
  });
});
