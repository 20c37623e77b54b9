import { createHash } from 'node:crypto';
import { projects, StandInWorkspace } from '../../../../tools/testing/stand-in-nx';
import { noted } from '../../../../tools/testing/tasks';

const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';

test('another machine merges and verifies the patches of many projects, with no agent', async () => {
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
  const [maker, applier] = [new StandInWorkspace(files), new StandInWorkspace(files)];
  applier.cache = maker.cache;
  for (const box of [maker, applier]) box.env.CI = 'true';
  await maker.passes('--targets=agent-workflow-patch', '--projects=a,b,clash,combined');
  expect(maker.status()).toEqual([]);

  expect((await applier.runMany('--cached-only')).status).toBe(1);
  expect(applier.read('common/list')).toBe(LINES.replace('one', 'ONE').replace('seven', 'SEVEN'));
  expect(applier.status()).toEqual([' M common/list', '?? b/made']);
  expect(applier.marks()).toEqual([]);
  const outcomes = (await applier.callJson('show')).projects.map(({ project, error }) => [
    project,
    error?.message,
  ]);
  expect(outcomes.sort()).toEqual([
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
  await applier.call('rollback');
  expect(applier.status()).toEqual([]);
});

test.each([
  ['on the tree that it produced', 'true'],
  ['from the cache', 'rm a/code'],
])('a secret that has changed is not replayed %s', async (_, between) => {
  const box = new StandInWorkspace(
    projects({ a: { tasks: [noted('echo "signIn($DEPLOY_TOKEN)" > code')] } }),
  );
  box.env.DEPLOY_TOKEN = 'violet-Harbour-5520';
  await box.passes();
  box.sh(between);
  box.env.DEPLOY_TOKEN = 'amber-Meadow-7731';
  await box.passes();
  expect(box.read('a/code')).toBe('signIn(amber-Meadow-7731)\n');
});

test('a dry run foresees that a patch with a secret is not replayed', async () => {
  const box = new StandInWorkspace(
    projects({ a: { tasks: [noted('echo "signIn($DEPLOY_TOKEN)" > code')] } }),
  );
  box.env.DEPLOY_TOKEN = 'violet-Harbour-5520';
  await box.passes('--targets=agent-workflow-patch');
  expect(await box.passes('--dry-run')).toContain('it writes a secret to a/code');
  expect(await box.passes('--dry-run', '--cached-only')).toContain('cache: hit');
});

test('a secret in a cached patch is hidden on a machine that never had it', async () => {
  const files = projects({ a: { tasks: [noted('echo "signIn($DEPLOY_TOKEN)" > code')] } });
  const [maker, applier] = [new StandInWorkspace(files), new StandInWorkspace(files)];
  applier.cache = maker.cache;
  maker.env.DEPLOY_TOKEN = 'violet-Harbour-5520';
  await maker.passes('--targets=agent-workflow-patch');
  await applier.passes('--cached-only');
  expect(applier.read('a/code')).toBe('signIn(violet-Harbour-5520)\n');
  expect(applier.knack('diff').stdout).toContain('+signIn([REDACTED])');
});

test('a forged patch is refused, with nothing changed, and a read-only result is replayed', async () => {
  const entry = (text) => ({
    type: 'file',
    mode: 0o644,
    hash: createHash('sha256').update(text).digest('hex'),
  });
  const forgeries = {
    outside: ['../escaped', 'is not a path inside the tree'],
    git: ['git/.git/hooks/pre-commit', 'is inside .git'],
    link: ['link/way/escaped', 'link/way has changed'],
    weak: ['weak/a.ts', 'it weakens the checks: weak/a.ts silences an error'],
  };
  const workspace = new StandInWorkspace({
    ...projects(
      Object.fromEntries(Object.keys(forgeries).map((name) => [name, { tasks: [noted('touch made')] }])),
    ),
    ...projects({ reader: { edits: false, tasks: [noted()] } }),
  });
  workspace.sh('ln -s "$OUT" link/way; git add -A; git commit -qm link');
  await workspace.passes('--targets=agent-workflow-patch', `--projects=${Object.keys(forgeries)}`);
  await workspace.passes('--projects=reader');
  const text = '// @ts-nocheck\n';
  for (const [name, [path]] of Object.entries(forgeries)) {
    const file = workspace.sh(`grep -l '"${name}/made"' ../cache/*/patch.json`).trim();
    const contents = { [entry(text).hash]: Buffer.from(text).toString('base64') };
    workspace.write({
      [file]: { ...JSON.parse(workspace.read(file)), changes: [{ path, after: entry(text) }], contents },
    });
  }
  await workspace.runMany('--cached-only', `--projects=${Object.keys(forgeries)}`);
  const outcomes = (await workspace.callJson('show')).projects.map(({ project, error, cache }) => [
    project,
    error?.message ?? cache,
  ]);
  expect(Object.fromEntries(outcomes)).toEqual({
    ...Object.fromEntries(
      Object.entries(forgeries).map(([name, [, words]]) => [name, expect.stringContaining(words)]),
    ),
  });
  await workspace.passes('--projects=reader');
  expect([workspace.status(), workspace.sh('ls $OUT'), workspace.marks().length]).toEqual([[], 'marks\n', 5]);
});
