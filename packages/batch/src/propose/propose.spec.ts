import { pauseAt } from '../../../../tools/testing/sandbox';
import { projects, StandInWorkspace } from '../../../../tools/testing/stand-in-nx';
import { noted } from '../../../../tools/testing/tasks';

const one = (workflow, files = {}) =>
  new StandInWorkspace({ ...projects({ a: workflow }), 'a/mine': 'old\n', ...files });
const PAUSE = pauseAt('paused');

async function meanwhile(box, script) {
  const running = box.runMany();
  await box.marked('paused');
  box.sh(script);
  box.go();
  return running;
}

test.each([
  ['fails its checks here', 'echo 2 > $OUT/wanted; rm -r .git/knack', 'fails with these edits'],
  ['is cut off', 'for f in ../cache/*/patch.json; do head -c 99 $f > x; mv x $f; done', 'cut off'],
  ['reaches outside writes', 'sed -i "s#a/made#b/made#" ../cache/*/patch.json', 'outside "writes"'],
])('a cached patch that %s becomes a miss', async (_, sabotage, reason) => {
  const box = one({
    tasks: [noted('cat $OUT/wanted > made')],
    verify: [{ run: 'test ! -e made || cmp made $OUT/wanted' }],
  });
  box.sh('echo 1 > $OUT/wanted');
  await box.passes();
  box.reset();
  box.sh(sabotage);
  expect(await box.passes()).toContain(reason);
  expect(box.read('a/made')).toBe(box.read('../out/wanted'));
  expect(box.status()).toEqual(['?? a/made']);
});

test('a rejected patch does not come back, and its successor is cached', async () => {
  const box = one({ tasks: [noted('wc -l < $OUT/marks | tr -d " " > made')] });
  await box.passes();
  await box.call('rollback', '--reject');
  await box.passes();
  expect((await box.call('show')).stdout).toContain('Not in the cache: a cached result was refused');
  await box.call('rollback');
  await box.passes();
  expect(box.read('a/made')).toBe('2\n');
});

test('a change outside writes is left alone, and the result is not reused', async () => {
  const box = one({ tasks: [noted('echo edit >> mine; echo x > ../stray')] });
  expect(await box.passes()).toMatch(/outside "writes".*\n +stray/);
  expect(box.status()).toEqual([' M a/mine', '?? stray']);
  box.reset();
  await box.passes();
  expect(box.marks()).toEqual(['a', 'a']);
});

test.each([
  ['a workflow with an undo', { undo: 'true' }, []],
  ['--skip-nx-cache', {}, ['--skip-nx-cache']],
])('%s works each time', async (_, more, flags) => {
  const box = one({ tasks: [noted('touch made', more)] });
  await box.passes();
  box.reset();
  await box.passes(...flags);
  expect(box.marks()).toEqual(['a', 'a']);
});

test("another machine's edit to the dependencies is installed here, without install scripts", async () => {
  const flow = {
    tasks: [{ id: 'add', run: 'npm pkg set dependencies.dep=file:dep' }],
    verify: [{ run: 'node -r dep -e 0' }],
  };
  const files = {
    'a/package.json': { name: 'a', scripts: { postinstall: 'echo script >> $OUT/marks' } },
    'a/package-lock.json': { lockfileVersion: 3, packages: {} },
    'a/dep/package.json': { name: 'dep', version: '1.0.0' },
    'a/dep/index.js': '',
  };
  const [there, here] = [one(flow, files), one(flow, files)];
  here.cache = there.cache;
  for (const box of [there, here]) Object.assign(box.env, { CI: 'true', npm_config_offline: 'true' });
  await there.passes('--targets=agent-workflow-patch');
  expect(await here.passes()).toContain('No install script ran');
  expect(there.marks()).not.toEqual([]);
  expect(here.marks()).toEqual([]);
});

test('edits past the limit of a patch are applied, and the summary says why they are not cached', async () => {
  const box = one({ tasks: [noted('truncate -s 201M big')] });
  expect(await box.passes()).toContain(
    'The edits hold 201 MB, and a patch at most 200 MB, so a:agent-workflow is not cached',
  );
  expect(box.has('a/big')).toBe(true);
});

test('a file that a task moves to a newly ignored name arrives', async () => {
  const box = one({ tasks: [noted('mv settings local; echo local > .gitignore')] });
  box.write({ 'a/settings': 'my only copy' });
  await box.passes();
  expect(box.read('a/local')).toBe('my only copy');
});

describe('what the user does during a cached run is never replayed', () => {
  const flow = { tasks: [noted(`${PAUSE}; touch made`)], verify: [{ run: 'true' }] };

  test('a stash', async () => {
    const box = one(flow);
    box.write({ 'a/mine': 'a day of work\n', 'a/new': 'another day\n' });
    expect((await meanwhile(box, 'git stash -qu')).text).toContain('"git stash" ran during the run');
    box.sh('rm -f a/made; git stash pop -q');
    await box.passes();
    expect(box.sh('cat a/mine a/new')).toBe('a day of work\nanother day\n');
  });

  test('a switch of branch', async () => {
    const box = one(flow);
    box.sh(
      'git checkout -qb feature; echo feature | tee a/mine > a/unreleased; git add -A; git commit -qm feature; git checkout -q main',
    );
    expect((await meanwhile(box, 'git checkout -q feature')).status).toBe(1);
    expect(box.sh('git status -sb')).toBe('## feature\n');
    box.sh('git checkout -q main');
    await box.passes();
    expect(box.status()).toEqual(['?? a/made']);
  });

  test('a commit, which stays on its branch', async () => {
    const box = one(flow);
    expect((await meanwhile(box, 'echo new > a/mine; git commit -qm mine a/mine')).status).toBe(0);
    expect(box.sh('git log --format=%s')).toBe('mine\nstart\n');
    expect(box.status()).toEqual(['?? a/made']);
    box.sh('git reset -q --hard HEAD^; git clean -qfd a');
    await box.passes();
    expect(box.status()).toEqual(['?? a/made']);
  });

  test('a save between two checks, which the first then fails on', async () => {
    const box = one({
      tasks: [noted('touch made')],
      verify: [{ run: '! grep -q broken mine' }, { run: PAUSE }],
    });
    const { status, text } = await meanwhile(box, 'echo broken >> a/mine');
    expect(status).toBe(1);
    expect(text).toMatch(/a\/mine[^]*knack apply \S+-rescue/);
    await box.passes();
    expect(box.status()).toEqual(['?? a/made']);
  });
});
