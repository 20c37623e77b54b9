import { join } from 'node:path';
import { pauseAt, REPOSITORY, Sandbox } from '../../../../tools/testing/sandbox';
import { scripted, withAgents } from '../../../../tools/testing/agents';

const isolated = (box, run, rest = {}) =>
  box.workflow({ isolation: 'worktree', tasks: [{ id: 'edit', run }], ...rest });

test("the copy starts from the user's uncommitted state, outside the tree, with a repository of its own", async () => {
  const box = Sandbox.repository({ '.gitignore': '.env\nsecret\n', gone: '' });
  box.sh('echo staged > a; git add a; echo more >> a; echo new > b; rm gone; echo E > .env; echo S > secret');
  const status = box.sh('git status --porcelain');
  const run =
    'pwd > $OUT/where; git status --porcelain > $OUT/status; test ! -e secret; cat a b .env $OUT/setup > made; git add -A; git commit -qm task';
  const worktree = { copy: '.env', setup: 'echo set up > $OUT/setup; echo noise > b' };
  expect((await box.callJson('run', isolated(box, run, { worktree }))).changes).toEqual([
    { path: 'made', kind: 'added' },
  ]);
  expect(box.marks('where')[0].startsWith(join(box.top, 'home/.cache/knack'))).toBe(true);
  expect(box.read('../out/status')).toBe(status);
  expect(box.read('made')).toBe('staged\nmore\nnew\nE\nset up\n');
  expect(box.sh('git status --porcelain; git log --all --format=%s')).toBe(`${status}?? made\nstart\n`);
});

test.each([
  ['true', 'succeeded'],
  ['false', 'rolled-back'],
])('what the user types anywhere meanwhile survives, when the check is `%s`', async (check, status) => {
  const box = Sandbox.repository();
  const run = box.start([
    'run',
    isolated(box, `echo task > made; ${pauseAt('paused')}`, { verify: [{ run: check }] }),
  ]);
  await box.marked('paused');
  expect(box.has('made')).toBe(false);
  box.write({ 'README.md': 'typed', new: 'typed' });
  box.go();
  await run.closed;
  expect([(await box.callJson('show')).status, box.has('made')]).toEqual([status, status === 'succeeded']);
  expect([box.read('README.md'), box.read('new')]).toEqual(['typed', 'typed']);
});

test('what the user types while the edits are checked in place survives their rollback', async () => {
  const box = Sandbox.repository();
  const check = `if [ "$PWD" = "${box.root}" ] && [ -e made ]; then ${pauseAt('paused')}; false; fi`;
  const run = box.start(['run', isolated(box, 'touch made', { verify: [{ run: check }] })]);
  await box.marked('paused');
  box.write({ 'README.md': 'typed' });
  box.go();
  expect([await run.closed, box.has('made'), box.read('README.md')]).toEqual([1, false, 'typed']);
});

test('a change outside writes fails the run', async () => {
  const box = Sandbox.repository({ 'app/a': '' });
  expect(await box.callIn('app', 'run', isolated(box, 'echo x > a; echo x > ../README.md'))).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('changed README.md, outside "writes"'),
  });
  expect(box.sh('git status --porcelain')).toBe('');
});

test('a pooled copy is reused, and keeps nothing of the last run', async () => {
  const box = Sandbox.repository({ '.gitignore': 'node_modules\ndist\n' });
  box.write({ 'node_modules/a/index.js': 'a', 'node_modules/b/index.js': 'b' });
  await box.call(
    'run',
    isolated(
      box,
      'pwd >> $OUT/where; mkdir -p dist new/dist; touch dist/x new/dist/x new/y node_modules/extra; printf X > node_modules/a/index.js; false',
    ),
  );
  expect(box.read('node_modules/a/index.js')).toBe('a');
  box.write({ 'node_modules/b/index.js': 'B' });
  await box.call(
    'run',
    isolated(box, 'pwd >> $OUT/where; { ls; ls node_modules; cat node_modules/*/index.js; } > $OUT/seen'),
  );
  expect(new Set(box.marks('where')).size).toBe(1);
  expect(box.read('../out/seen')).toBe('README.md\nnode_modules\na\nb\naB');
  expect((await box.callJson('gc')).removedWorktrees).toBe(1);
});

test('a killed run resumes even when its copy has gone', async () => {
  const box = Sandbox.repository();
  const tasks = [
    { id: 'a', run: 'echo a >> log; echo a >> $OUT/marks' },
    { id: 'b', run: `echo b >> log; ${pauseAt('paused')}` },
  ];
  const run = box.start(['run', box.workflow({ isolation: 'worktree', tasks })]);
  await box.marked('paused');
  await run.kill();
  box.sh('rm -rf ~/.cache');
  box.go();
  expect([(await box.callJson('resume')).status, box.read('log'), box.marks()]).toEqual([
    'succeeded',
    'a\nb\n',
    ['a'],
  ]);
});

describe.each([
  ['npm', '*', 'npm install --offline --no-audit --no-fund'],
  [
    'pnpm',
    'workspace:*',
    `node ${join(REPOSITORY, 'node_modules/pnpm/bin/pnpm.cjs')} install --offline --no-frozen-lockfile --config.confirmModulesPurge=false`,
  ],
])('in a workspace of %s', (_, range, install) => {
  test("checks see the copy's code through links and bins, and an install there leaves the user's alone", async () => {
    const manifest = (name, rest = {}) => JSON.stringify({ name, version: '1.0.0', ...rest });
    const box = Sandbox.repository({
      '.gitignore': 'node_modules\n',
      'package.json': manifest('root', { workspaces: ['packages/*'] }),
      'pnpm-workspace.yaml': 'packages: [packages/*]\n',
      'packages/lib/package.json': manifest('lib', { bin: { say: 'say.js' } }),
      'packages/lib/index.js': "module.exports = 'old';",
      'packages/lib/say.js': "#!/usr/bin/env node\nconsole.log(require('./index.js'));",
      'packages/app/package.json': manifest('app', { dependencies: { lib: range } }),
      'extra/package.json': manifest('extra'),
    });
    box.sh(install);
    const before = box.picture();
    const run = [
      `set -e; echo "module.exports = 'new';" > packages/lib/index.js`,
      `(cd packages/app; node -p "require('lib')"; PATH=node_modules/.bin:$PATH say) >> $OUT/marks`,
      `echo '${manifest('root', { workspaces: ['packages/*'], dependencies: { extra: 'file:extra' } })}' > package.json`,
      `${install}; test -e node_modules/extra; echo installed >> $OUT/marks; false`,
    ].join('\n');
    box.env.npm_config_local_prefix = box.root;
    await box.call('run', isolated(box, run));
    expect(box.marks()).toEqual(['new', 'new', 'installed']);
    expect(box.picture()).toEqual(before);
  });
});

test("a review that only asks a command copies no packages, and the copy's edits reach nobody", async () => {
  const look = 'cat node_modules/dep/index.js > $OUT/read; touch stray';
  const box = withAgents(scripted('a', look), {
    '.gitignore': 'node_modules\n',
    'node_modules/dep/index.js': 'installed',
  });
  await box.call(
    'run',
    box.workflow({ edits: false, isolation: 'worktree', tasks: [{ id: 'review', agent: 'Review.' }] }),
  );
  expect(box.read('../out/read')).toBe('installed');
  expect(box.sh('find ~/.cache/knack -type f -name index.js')).toBe('');
  expect(box.has('stray')).toBe(false);
});
