// What must hold with every package manager.
import { findBumps } from '../../packages/upgrade/src/packages/bumps';
import { Packages } from '../../packages/upgrade/src/packages/workspace';
import { createWorkspace, installManager, kindOf, MANAGERS } from './rig/package-managers';

const upgrade = (packages, run = 'true') => ({
  tasks: [{ id: 'up', upgrade: packages, fix: { run }, attempts: 1 }],
});
const FIX = { tasks: [{ id: 'repair', fix: { run: 'true' } }] };

describe.each(MANAGERS)('%s', (source) => {
  const kind = kindOf(source);
  let bin;
  beforeAll(() => void (bin = installManager(source)));
  const create = (options) => createWorkspace(source, bin, options);

  test('it chooses the versions, only what was asked for is bumped, and a rollback undoes that', async () => {
    const hasCatalogs = kind !== 'npm' && kind !== 'yarn-classic';
    const { box, versionOf } = await create({
      dependencies: { '@corp/vault': '^1.0.0', 'kit-of-a-stranger': '1.0.0' },
      catalog: { kit: '1.0.0' },
      members: {
        a: { kit: hasCatalogs ? 'catalog:' : '1.0.0', '@kit/parts': '1.0.0' },
        b: { tools: 'npm:kit@1.0.0', 'kit-legacy': 'npm:kit@1.0.0' },
      },
      files: {
        'examples/demo/package.json': { name: 'demo', dependencies: { kit: '1.0.0' } },
        'check.js': "require('./libs/a/use.js');\n",
        'libs/a/use.js': "const kit = require('kit');\nkit.open();\n",
      },
      agent: 'sed -i s/open/connect/ libs/a/use.js',
    });
    const flow = box.workflow(upgrade(['kit@2', '@corp/vault'], 'node check.js'));
    const { text } = await box.call('run', flow);
    expect(text).toContain('succeeded');

    // Yarn 1 knows no minimum release age.
    const chosen = kind === 'yarn-classic' ? '2.1.0' : '2.0.0';
    const listVersions = () => ({
      kit: versionOf('kit', 'libs/a'),
      alias: versionOf('tools', 'libs/b'),
      held: versionOf('kit-legacy', 'libs/b'),
      companion: versionOf('@kit/parts', 'libs/a'),
      stranger: versionOf('kit-of-a-stranger'),
      private: versionOf('@corp/vault'),
    });
    expect(listVersions()).toEqual({
      kit: chosen,
      alias: chosen,
      held: '1.0.0',
      companion: '2.0.0',
      stranger: '1.0.0',
      private: '2.0.0',
    });
    expect(text).toContain(
      'libs/b/package.json: dependencies / kit-legacy is 1.0.0 (an alias for an older major)',
    );
    expect(box.status().join()).not.toMatch(/examples|\?\?/);
    expect(box.marks('public.log').join()).not.toContain('corp');
    expect(box.read('../out/a-1')).toMatch(/@deprecated Connect first[^]*function open[^]*`open` is gone/);
    expect(box.read('../out/a-1')).not.toContain('logo');

    await box.call('rollback');
    expect(new Set(Object.values(listVersions()))).toEqual(new Set(['1.0.0']));
    expect(box.status()).toEqual([]);
  });

  test("a later copy that another package brings is no bump, and a member's own is", async () => {
    const { box, program } = await create({ members: { a: { kit: '1.0.0' } } });
    const list = () => new Packages({ workspace: box.root, tree: { root: box.root } }).listDependencies();
    const declare = (dependencies) => {
      box.write({ 'libs/a/package.json': { name: 'a', version: '1.0.0', dependencies } });
      box.sh(`${program} install`);
    };
    const before = list();
    declare({ kit: '1.0.0', timer: '1.0.0' });
    expect(list().map(({ name, locked }) => `${name} ${locked}`)).toEqual(['kit 1.0.0', 'timer 1.0.0']);
    declare({ kit: '>=1.1.0 <2', timer: '1.0.0' });
    expect(findBumps(before, list())).toEqual([
      { name: 'kit', key: 'kit', manifest: 'libs/a/package.json', from: '1.0.0', to: '1.2.0' },
    ]);
  });

  test('a manifest that is ahead of its lockfile fails a check, and a repair brings the lockfile along', async () => {
    const { box, program, versionOf } = await create({ members: { a: { kit: '1.0.0' } } });
    box.sh('sed -i /kit/s/1.0.0/2.0.0/ libs/a/package.json && git commit -qam bump');
    const checked = await box.call('run', box.workflow({ ...FIX, edits: false }));
    expect(checked.text).toMatch(
      new RegExp(`asks for kit 2.0.0, which \\S+ lacks. Run \`${program} install\``),
    );
    expect(checked.status).not.toBe(0);

    expect((await box.call('run', box.workflow(FIX))).status).toBe(0);
    expect(versionOf('kit', 'libs/a')).toBe('2.0.0');
    expect(box.status()).toEqual([expect.stringContaining('lock')]);
    expect((await box.call('rollback')).status).toBe(0);
  });

  test('a rollback takes out what the run installed, though the lockfile is behind a manifest', async () => {
    const { box, versionOf } = await create({
      dependencies: { native: '1.0.0' },
      members: { a: { kit: '1.0.0' } },
    });
    box.sh('sed -i /kit/s/1.0.0/2.0.0/ libs/a/package.json && git commit -qam bump');
    const edit = `sed -i '/native/s/"native": "1.0.0"/"native": "2.0.0", "timer": "1.0.0"/' package.json`;
    const flow = { tasks: [{ id: 'edit', run: edit }], verify: [{ run: 'true' }] };
    await box.call('run', box.workflow(flow));
    expect(versionOf('timer')).toBe('1.0.0');

    expect((await box.call('rollback')).status).toBe(0);
    expect(versionOf('native')).toBe('1.0.0');
    expect(box.has('node_modules/timer')).toBe(false);
    expect(box.status()).toEqual([]);
  });

  // The others keep a record of what they installed.
  if (kind !== 'npm' && kind !== 'pnpm')
    test('an indirect dependency follows the lockfile, however new the packages look', async () => {
      const { box, program } = await create({ dependencies: { clock: '1.0.0' } });
      box.write({
        'package.json': { ...JSON.parse(box.read('package.json')), resolutions: { '@kit/parts': '1.0.0' } },
      });
      box.sh(`${program} install && git switch -qc older && git commit -qam older && git switch -q main`);
      // As a cache that is unpacked after the checkout.
      box.sh('touch -t 202001010000 *lock*');
      const from = "require('fs').realpathSync('node_modules/clock')";
      const check = `node -p "require(require.resolve('@kit/parts/package.json', { paths: [${from}] })).version" >> $OUT/marks`;
      await box.call('run', box.workflow({ tasks: [{ id: 'repair', fix: { run: check } }] }));
      expect(box.marks()).toEqual(['2.0.0']);
    });

  test('an install that was killed is undone', async () => {
    const { box, versionOf } = await create({ dependencies: { native: '1.0.0' }, scripts: 'run' });
    box.sh('rm $OUT/built && touch $OUT/hold');
    const run = box.start(['run', box.workflow(upgrade(['native@2.0.0']))]);
    await box.marked('built');
    process.kill(-run.child.pid, 'SIGKILL');
    await run.closed;
    box.sh('rm $OUT/hold');
    await box.call('rollback');
    expect(versionOf('native')).toBe('1.0.0');
    expect(box.status()).toEqual([]);
  });

  test('a skipped install script is named, and an agent may not approve it', async () => {
    const { box } = await create({
      dependencies: { native: '1.0.0' },
      agent: `sed -i 's/"private"/"trustedDependencies": ["native"], &/' package.json`,
    });
    const { text } = await box.call('run', box.workflow(upgrade(['native@2.0.0'], 'test -e $OUT/built')));
    expect(text).toContain('has not run the install script of the new native');
    expect(text).toContain('rejected, as only the user may change "trustedDependencies" in package.json');
    expect(box.marks('built')).toEqual([]);
  });
});

test("a member's name goes to no registry", async () => {
  const members = { inner: {}, outer: { inner: '1.0.0' } };
  const { box } = await createWorkspace('npm', installManager('npm'), { members });
  expect((await box.call('run', box.workflow(upgrade(['inner'])))).text).toContain(
    'with a version from a registry',
  );
  expect(box.marks('public.log')).toEqual([]);
});

test('what passes is upgraded, and the rest is named', async () => {
  const { box, versionOf } = await createWorkspace('npm', installManager('npm'), {
    dependencies: { kit: '1.0.0', '@corp/vault': '1.0.0' },
    agent: 'sed -i /kit/s/2.0.0/1.0.0/ package.json',
  });
  const { tasks } = upgrade(['kit@2.0.0', '@corp/vault@2.0.0'], `node -e "require('kit').open()"`);
  const flow = box.workflow({ tasks: [{ ...tasks[0], codemod: 'echo ran >> $OUT/marks' }] });
  const { status, text } = await box.call('run', flow);
  expect(status).toBe(1);
  expect(text).toMatch(/could not upgrade kit 2.0.0[^]*upgrading @corp\/vault 1.0.0 to 2.0.0/);
  expect(text).toContain('rejected, as it pins a package back');
  expect([versionOf('kit'), versionOf('@corp/vault')]).toEqual(['1.0.0', '2.0.0']);
  expect(box.marks()).toHaveLength(3);
});
