import { REPOSITORY } from '../../../../tools/testing/sandbox';
import { scripted, withAgents } from '../../../../tools/testing/agents';

const SCRIPT = { postinstall: 'echo script >> $OUT/scripts' };
const BUMP = 'sed -i s/dep-1/dep-2/ package.json';
const NEEDS_2 = `node -e "process.exit(require('dep') === 2 ? 0 : 1)"`;

/** A repository with version 1 of a package installed, from a tarball. Version 2 lies beside it. */
function installed({ agent = 'true', config = {}, manager = 'npm' } = {}) {
  const box = withAgents(
    scripted('a', agent),
    {
      '.gitignore': 'node_modules\n',
      'package.json': { name: 'w', dependencies: { dep: 'file:dep-1.tgz' }, scripts: SCRIPT },
    },
    config,
  );
  Object.assign(box.env, {
    PATH: `${REPOSITORY}/node_modules/.bin:${box.env.PATH}`,
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
  });
  for (const n of [1, 2]) {
    box.write({
      '../package/package.json': { name: 'dep', version: `${n}.0.0` },
      '../package/index.js': `module.exports = ${n};`,
    });
    box.sh(`tar -C .. -czf dep-${n}.tgz package`);
  }
  box.sh(`${manager} install --ignore-scripts && git add -A && git commit -qm packages`);
  return box;
}

const versionIn = (box) => box.sh(`node -p "require('dep')"`).trim();
async function bump(box, rest = {}) {
  const flow = { tasks: [{ id: 'bump', run: BUMP }], verify: [{ run: NEEDS_2 }], ...rest };
  const result = await box.callJson('run', box.workflow(flow));
  return { ...result, warnings: result.projects[0].warnings };
}

test.each([
  ['npm', 'none', 'package-lock.json'],
  ['npm', 'worktree', 'package-lock.json'],
  ['pnpm', 'none', 'pnpm-lock.yaml'],
])(
  '%s installs an edit before the checks, with isolation %s, and a rollback installs the old packages',
  async (manager, isolation, lockfile) => {
    const box = installed({ manager });
    const { status, warnings } = await bump(box, { isolation });
    expect([status, warnings, versionIn(box)]).toEqual([
      'succeeded',
      [expect.stringContaining(`\`${manager} install\``)],
      '2',
    ]);
    expect(box.sh('git diff --name-only').split('\n').sort()).toEqual(['', lockfile, 'package.json'].sort());

    expect((await box.call('rollback')).status).toBe(0);
    expect([versionIn(box), box.sh('git status --porcelain')]).toEqual(['1', '']);
  },
);

test('a run that fails leaves the old packages', async () => {
  const box = installed();
  expect((await bump(box, { verify: [{ run: `! ${NEEDS_2}` }] })).error.message).toContain(
    'passed before the run',
  );
  expect([versionIn(box), box.sh('git status --porcelain')]).toEqual(['1', '']);
});

test('packages that are behind the lockfile are installed, and cost no agent call', async () => {
  const box = installed();
  box.sh(`${BUMP} && npm install --package-lock-only --ignore-scripts && git commit -qam pulled`);
  const result = await box.callJson(
    'run',
    box.workflow({ tasks: [{ id: 'repair', fix: { run: NEEDS_2 } }] }),
  );
  expect([result.status, box.marks('calls'), box.sh('git status --porcelain')]).toEqual([
    'succeeded',
    [],
    '',
  ]);
});

test("an agent's edit to a manifest is installed, and one that cannot be is undone", async () => {
  const box = installed({
    agent: `if [ $n = 1 ]; then sed -i s/dep-1/dep-9/ package.json; else ${BUMP}; fi`,
  });
  const { tasks } = await box.callJson(
    'run',
    box.workflow({ tasks: [{ id: 'repair', fix: { run: NEEDS_2 } }] }),
  );
  expect(tasks[0].outputs.log).toEqual([
    expect.stringContaining('cannot be installed'),
    'fixed by a, attempt 2',
  ]);
});

test('"install": false installs nothing, and says so', async () => {
  const box = installed({ config: { install: false } });
  const { status, warnings } = await bump(box);
  expect([status, versionIn(box), box.marks('scripts')]).toEqual(['rolled-back', '1', []]);
  expect(warnings.join()).toContain('"install" is off');
});

test('an edit to a manifest that asks for no other package installs nothing', async () => {
  const box = installed();
  const { status, warnings } = await bump(box, {
    tasks: [{ id: 'a', run: 'npm pkg set description=x' }],
    verify: [{ run: 'true' }],
  });
  expect([status, warnings, box.marks('scripts')]).toEqual(['succeeded', [], []]);
});

test("a lockfile that pnpm writes in a copy has the paths from the user's tree", async () => {
  const box = installed({ manager: 'pnpm' });
  box.write({ '../package/package.json': { name: 'outer', version: '1.0.0' } });
  box.sh(
    `tar -C .. -czf ../outer.tgz package && pnpm add --ignore-scripts ${box.top}/outer.tgz && git commit -qam outer`,
  );
  expect((await bump(box, { isolation: 'worktree' })).status).toBe('succeeded');
  expect(new Set(box.read('pnpm-lock.yaml').match(/file:\.\.\S*outer.tgz/g))).toEqual(
    new Set(['file:../outer.tgz']),
  );
});
