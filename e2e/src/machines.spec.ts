import { createServer } from 'node:http';
import { noted } from '../../tools/testing/tasks';
import { Workspace } from './rig/workspace';

const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';
const projects = (workflows, targets = {}) =>
  Object.fromEntries(
    Object.entries(workflows).flatMap(([name, workflow]) => [
      [`${name}/project.json`, { name, targets }],
      [`${name}/agent-workflow.yaml`, workflow],
    ]),
  );

/** Nx's protocol for a self-hosted cache. */
async function serveCache() {
  const stored = new Map();
  const server = createServer(async (request, response) => {
    if (request.method === 'PUT') stored.set(request.url, Buffer.concat(await request.toArray()));
    response
      .writeHead(stored.has(request.url) ? 200 : 404)
      .end(request.method === 'GET' ? stored.get(request.url) : undefined);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}

test('two shards make patches, a third clone merges and verifies them, and a fourth gets them with no agent', async () => {
  const asking = (script, verify = []) => ({
    writes: ['.', '../common'],
    tasks: [{ id: 'ask', agent: script }],
    verify,
  });
  const files = {
    'common/list': LINES,
    '.knack/config.json': {
      agents: { sh: { type: 'command', command: ['sh', '-c', 'echo >> $OUT/marks; sh'] } },
      defaultAgent: 'sh',
    },
    ...projects({
      a: asking('sed -i s/one/ONE/ ../common/list', [{ run: 'test ! -e ../common/trap' }]),
      b: asking('sed -i s/seven/SEVEN/ ../common/list; touch made'),
      clash: asking('sed -i s/one/1/ ../common/list; touch made'),
      combined: asking('touch ../common/trap'),
      unmade: asking('touch made'),
    }),
  };
  const cache = await serveCache();
  const machine = async (...args) => {
    const clone = new Workspace('bare', files);
    Object.assign(clone.env, { CI: 'true', NX_SELF_HOSTED_REMOTE_CACHE_SERVER: cache.url });
    const { closed, output } = clone.start(['run-many', '-t', ...args], ['nx']);
    return { clone, status: await closed, text: output.text };
  };
  try {
    for (const shard of ['a,clash', 'b,combined']) {
      const { clone, status } = await machine('agent-workflow-patch', '-p', shard);
      expect([status, clone.marks().length, clone.status()]).toEqual([0, 2, []]);
    }
    const merged = [
      LINES.replace('one', 'ONE').replace('seven', 'SEVEN'),
      [' M common/list', '?? b/made'],
      [],
    ];
    const stateOf = ({ clone }) => [clone.read('common/list'), clone.status(), clone.marks()];

    const applier = await machine('agent-workflow', '--cached-only');
    expect([applier.status, ...stateOf(applier)]).toEqual([1, ...merged]);
    expect(
      applier.clone
        .json('show')
        .projects.map(({ project, error }) => [project, error?.message])
        .sort(),
    ).toEqual([
      ['a', undefined],
      ['b', undefined],
      [
        'clash',
        'task "apply" failed: its edits to common/list conflict with those of a:agent-workflow or b:agent-workflow',
      ],
      [
        'combined',
        expect.stringContaining('make the check `test ! -e ../common/trap` of a:agent-workflow fail'),
      ],
      ['unmade', expect.stringContaining('not in the cache')],
    ]);
    expect([applier.clone.knack('rollback').status, applier.clone.status()]).toEqual([0, []]);

    const fourth = await machine('agent-workflow', '-p', 'a,b');
    expect([fourth.status, ...stateOf(fourth)]).toEqual([0, ...merged]);
  } finally {
    cache.close();
  }
});

test('the Nx checks of many patches run in one Nx, and a project that then fails loses only its own edits', () => {
  const workflow = { tasks: [noted('touch made')], verify: [{ nx: 'test' }] };
  const test = {
    command:
      'echo $NX_INVOCATION_ROOT_PID-$PPID >> $OUT/nx; test ! -e $OUT/{projectName} || test ! -e {projectRoot}/made',
  };
  const alone = { ...workflow, verify: [{ nx: 'lint', timeout: '1m' }] };
  const workspace = new Workspace(
    'bare',
    projects({ a: workflow, b: workflow, c: workflow, d: alone }, { test, lint: { command: 'true' } }),
  );
  workspace.passes('run-many', '-t', 'agent-workflow-patch');
  workspace.sh('rm $OUT/nx');
  expect(workspace.passes('run-many', '-t', 'agent-workflow')).toContain('verify nx test, with the others');
  expect([workspace.marks('nx').length, new Set(workspace.marks('nx')).size]).toEqual([3, 1]);
  workspace.reset();
  workspace.sh('touch $OUT/b; rm -r .git/knack');
  expect([
    workspace.nx('run-many', '-t', 'agent-workflow', '--cached-only').status,
    workspace.status(),
  ]).toEqual([1, ['?? a/made', '?? c/made', '?? d/made']]);
});

test('of 50 affected projects, the one that fails loses its work and no other does', () => {
  const workflow = {
    tasks: [{ id: 'a', run: 'touch made' }],
    verify: [{ run: 'test ${{ project.name }} != p17' }],
  };
  const workspace = new Workspace('bare');
  workspace.write(projects(Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`p${n}`, workflow]))));
  expect(workspace.nx('affected', '-t', 'agent-workflow', '--base=HEAD').status).toBe(1);
  const made = workspace.status().filter((line) => line.endsWith('/made'));
  expect([made.length, workspace.has('p17/made'), workspace.has('p17/project.json')]).toEqual([
    49,
    false,
    true,
  ]);
});
