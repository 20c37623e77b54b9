import { serveModel } from '../../../../tools/testing/model-server';
import { projects, StandInWorkspace } from '../../../../tools/testing/stand-in-nx';
import { noted } from '../../../../tools/testing/tasks';

const copying = (rest = {}) => ({ tasks: [noted('cat ../lib/a.txt > saw; echo edit >> a.txt')], ...rest });
const libAndApp = (lib, app, files = {}) =>
  new StandInWorkspace({
    ...projects({ lib, app }, { app: ['lib'] }),
    'lib/a.txt': 'lib\n',
    'app/a.txt': 'app\n',
    ...files,
  });
const errorsOf = async (box) =>
  Object.fromEntries(
    (await box.callJson('show')).projects.map(({ project, error }) => [project, error?.message]),
  );

test("with order: graph a project builds on its dependency's edits, from the cache too", async () => {
  const box = libAndApp(copying(), copying({ order: 'graph' }));
  await box.passes();
  expect(box.read('app/saw')).toBe('lib\nedit\n');
  box.reset();
  await box.passes();
  expect(box.read('app/saw')).toBe('lib\nedit\n');
  expect(box.marks()).toEqual(['lib', 'app']);
});

test('a project that fails, or whose file is invalid, loses only its own edits', async () => {
  const odd = projects({ odd: 'tasks:\n  - id: a\n    rnu: x\n' });
  const box = libAndApp(copying({ verify: [{ run: 'test ! -e saw' }] }), copying(), odd);
  const { status, text } = await box.runMany();
  expect(status).toBe(1);
  expect(box.status()).toEqual([' M app/a.txt', '?? app/saw']);
  expect(text).toContain('odd/agent-workflow.yaml:3: unknown key "rnu". Did you mean "run"?');
});

test('approve: true waits with a patch, and knack approve applies it and goes on', async () => {
  const box = libAndApp(copying({ approve: true }), copying({ order: 'graph' }));
  expect((await box.runMany()).text).toMatch(/\+edit[^]*knack approve/);
  expect(box.status()).toEqual([]);
  expect(await box.call('approve')).toMatchObject({ status: 0 });
  expect(box.read('app/saw')).toBe('lib\nedit\n');
  expect(box.marks()).toEqual(['lib', 'app']);
});

describe('every check holds on the final tree', () => {
  const rename = { tasks: [noted('echo renamed > a.txt')], verify: [{ run: 'true' }] };
  const harmless = { tasks: [noted('touch notes')], verify: [{ run: 'grep -q lib ../lib/a.txt' }] };
  const BLAMED = expect.stringContaining(
    'make the check `grep -q lib ../lib/a.txt` of app:agent-workflow fail',
  );

  test.each([
    ['both are cached', {}, {}],
    ['neither is', { cache: false }, { cache: false }],
    ['only the library is', {}, { cache: false }],
    ['only the dependent is', { cache: false }, {}],
    ["the dependent builds on the library's edits", {}, { order: 'graph' }],
  ])("a library's edit that breaks a dependent is the one left out, where %s", async (_, lib, app) => {
    const box = libAndApp({ ...rename, ...lib }, { ...harmless, ...app });
    const { status, text } = await box.runMany();
    expect(status).toBe(1);
    expect(text).not.toContain('already failing');
    expect((await errorsOf(box)).lib).toEqual(BLAMED);
    expect(box.status()).toEqual(app.order ? [] : ['?? app/notes']);
  });

  test.each([
    ['a fixed input', 'lib'],
    ["a task's output", '${{ tasks.name.outputs.stdout }}'],
  ])('also the check of a nested workflow, with %s', async (_, word) => {
    const inner = {
      ...harmless,
      inputs: { word: null },
      verify: [{ run: 'grep -q ${{ inputs.word }} ../lib/a.txt' }],
    };
    const tasks = [
      { id: 'name', run: 'echo lib' },
      { id: 'in', workflow: 'inner.yaml', with: { word } },
    ];
    const box = libAndApp(rename, { tasks }, { 'app/inner.yaml': inner });
    await box.passes('--projects=app');
    box.reset();
    await box.runMany();
    expect((await errorsOf(box)).lib).toContain('a.txt` of app:agent-workflow fail');
    expect(box.status()).toEqual(['?? app/notes']);
  });

  test('also for a dependent that was up to date', async () => {
    const box = libAndApp(rename, harmless);
    await box.passes('--projects=app');
    await box.runMany();
    expect(await errorsOf(box)).toEqual({ lib: BLAMED, app: undefined });
    expect(box.status()).toEqual(['?? app/notes']);
  });

  test('also for a read-only dependent', async () => {
    const box = libAndApp(rename, { ...harmless, edits: false, tasks: [noted()] });
    await box.runMany();
    expect(await errorsOf(box)).toEqual({ lib: BLAMED, app: undefined });
  });

  test("a later project's edit that breaks an earlier one's check is left out, and a third stays", async () => {
    const box = new StandInWorkspace({
      limit: '10',
      ...projects({
        a: { tasks: [noted('cp ../limit copy')], verify: [{ run: 'cmp copy ../limit' }] },
        b: { writes: ['.', '../limit'], tasks: [noted('echo 20 > ../limit')] },
        c: { tasks: [noted('touch made')] },
      }),
    });
    expect((await box.runMany()).status).toBe(1);
    expect(box.status()).toEqual(['?? a/copy', '?? c/made']);
  });

  test('a project that is up to date works again once a reinstall has broken its check', async () => {
    const mend = 'mkdir -p ../node_modules; echo patched > ../node_modules/dep; touch made';
    const flow = { tasks: [noted(mend)], verify: [{ run: 'grep -q patched ../node_modules/dep' }] };
    const box = new StandInWorkspace({ ...projects({ a: flow }), 'node_modules/dep': 'fresh' });
    await box.passes();
    for (const prepare of ['true', 'git clean -qfd a']) {
      box.sh(`echo fresh > node_modules/dep; ${prepare}`);
      await box.passes();
      expect(box.read('node_modules/dep')).toBe('patched\n');
    }
  });
});

test('an agent works in place, and says why, where a copy would not be faithful', async () => {
  const box = new StandInWorkspace({
    ...projects({ a: { tasks: [{ id: 'ask', agent: 'Edit' }] } }),
    '.gitignore': '.venv\n',
    '.venv/pyvenv.cfg': '',
    '.knack/config.json': {
      agents: { one: { type: 'command', command: ['sh', '-c', 'pwd >> $OUT/marks'] } },
      defaultAgent: 'one',
    },
  });
  expect(await box.passes()).toContain(
    'Working in place, because a copy would not be faithful: .venv is a Python',
  );
  expect(box.marks()).toEqual([box.path('a')]);
});

test('all projects share one budget, and a replay says what it saved', async () => {
  const { url, requests } = await serveModel([{ text: 'FILE: made\n```\nyes\n```' }]);
  const flow = { tasks: [{ id: 'ask', agent: 'Make it.' }] };
  const model = { type: 'ollama', baseUrl: url, model: 'scripted', price: { input: 1000, output: 0 } };
  const box = new StandInWorkspace({
    ...projects({ a: flow, b: flow }),
    '.knack/config.json': { agents: { model }, defaultAgent: 'model' },
  });
  box.env.NX_PARALLEL = '1';
  expect((await box.runMany('--budget=usd=0.1')).text).toContain(
    "the whole run's budget of $0.10 is used up",
  );
  box.reset();
  expect(await box.passes('--projects=a')).toContain('Saved by the cache: $0.10');
  expect(requests).toHaveLength(1);
});
