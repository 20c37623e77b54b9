import { promptOf, scripted, withAgents } from '../../../../tools/testing/agents';
import { flow, mend, MEND_SUM, save, SUM, TYPES } from '../../../../tools/testing/faulty-files';
import { pauseAt } from '../../../../tools/testing/sandbox';

const FILES = { 'types.sh': TYPES, 'a.ts': 'bad1\nplain\nbad2\n', 'page.ts': 'empty\n' };
const onceMended = (script) => ({ fix: { run: `grep -q good a.ts && { ${script}; }; sh types.sh` } });

describe('a save', () => {
  test('moves the lines of the next brief, and takes out what it has mended', async () => {
    const typing = save("sed -i -e '1i one\\ntwo' -e s/bad2/mine/ a.ts");
    const box = withAgents(scripted('a', `echo idle >> page.ts; ${typing}`, mend('bad.')), FILES);
    await box.call('run', flow(box, { patience: 2 }));
    expect(promptOf(box, 'a-2').match(/^a\.ts:\d+/gm)).toEqual(['a.ts:3']);
  });

  test('that mends everything leaves no edit of the agent in the tree', async () => {
    const box = withAgents(
      scripted('a', `echo wrong > page.ts; ${mend('bad.')}; ${save('sed -i s/bad./mine/ a.ts')}`),
      FILES,
    );
    const { stdout } = await box.call('run', flow(box));
    expect(box.status()).toEqual([' M a.ts']);
    expect(stdout).toContain('in a.ts, so yours stand');
  });

  test.each(['page.ts', 'a.ts'])(
    'of an ignore comment in %s during the checks costs no edit',
    async (file) => {
      const box = withAgents(scripted('a', mend('bad.')), FILES);
      const typing = `grep -q eslint ${file} || echo '// eslint-disable-next-line no-console' >> ${file}`;
      expect((await box.callJson('run', flow(box, onceMended(typing)))).status).toBe('succeeded');
    },
  );

  test('that weakens a check stops the run, and the edit is not paid for again', async () => {
    const box = withAgents(scripted('a', mend('bad.')), FILES);
    const file = flow(box, onceMended('[ -e $OUT/saved ] || { touch $OUT/saved; echo true > types.sh; }'));
    expect((await box.callJson('run', file)).error.message).toContain('a check was weakened');
    box.sh('git checkout types.sh');
    expect((await box.callJson('run', file)).status).toBe('succeeded');
    expect(box.marks('calls')).toHaveLength(1);
  });

  test('of a half-typed line that hides all errors costs no edit', async () => {
    const types = `grep -q half page.ts && { echo "page.ts(1,1): error TS1005: ';' expected."; exit 2; }; grep -q exported root.ts && exit 0; ${TYPES}`;
    const agent = scripted(
      'a',
      `echo exported > root.ts; ${save('echo half > page.ts')}`,
      save('echo whole > page.ts'),
    );
    const box = withAgents(agent, { ...FILES, 'root.ts': '\n', 'types.sh': types });
    const { stdout } = await box.call('run', flow(box, { patience: 2 }));
    expect(box.read('root.ts')).toBe('exported\n');
    expect(stdout).toContain('mended by a, attempt 1');
  });

  test('does not let a later edit lose tests', async () => {
    const exit = `${mend('bad.')}; echo 'const { exit } = process; exit()' >> sum.js`;
    const box = withAgents(scripted('a', save(mend('bad1')), exit, 'true'), { ...FILES, ...SUM });
    const { stdout } = await box.call(
      'run',
      flow(box, { fix: [{ run: 'sh types.sh' }, { run: 'node --test' }] }),
    );
    expect(stdout).toContain('ran 2 tests before, and runs 1 now');
  });

  test('of a new dependency is not installed, and is not in the patch', async () => {
    const manifest = (dependencies) => ({ name: 'x', version: '1.0.0', dependencies });
    const box = withAgents(scripted('a', `${mend('bad.')}; ${save('cp $OUT/new.json package.json')}`), {
      ...FILES,
      'package.json': manifest({}),
      'package-lock.json': { lockfileVersion: 3, packages: { '': manifest({}) } },
    });
    box.write({ '../out/new.json': manifest({ half: 'file:./half-typed.tgz' }) });
    expect((await box.callJson('run', flow(box))).changes).toEqual([{ path: 'a.ts', kind: 'modified' }]);
  });

  test("does not take an earlier task's edit to that file out of the patch", async () => {
    const box = withAgents(scripted('a', `${mend('bad.')}; ${save('sed -i s/plain/typed/ a.ts')}`), FILES);
    const heal = { id: 'heal', needs: ['write'], fix: { run: 'sh types.sh' } };
    await box.call('run', box.workflow({ tasks: [{ id: 'write', run: 'echo generated >> a.ts' }, heal] }));
    await box.call('gc');
    expect((await box.call('diff')).stdout).toContain('+generated');
    await box.call('rollback');
    expect(box.read('a.ts')).toBe('bad1\ntyped\nbad2\n');
  });

  test('over a line that was edited stays after the rollback, and the summary says so', async () => {
    const box = withAgents(scripted('a', mend('bad1'), save('sed -i s/good/mine/ a.ts')), FILES);
    const { stdout } = await box.call('run', flow(box));
    expect(box.read('a.ts')).toBe('mine\nplain\nbad2\n');
    expect(stdout).toContain('You changed lines that the run had edited in a.ts');
    expect(stdout).not.toContain('knack apply');
  });
});

describe.each(['git add -A', 'git commit -qam wip'])('after `%s` during a call', (git) => {
  async function runAround(box, file, typing) {
    const run = box.start(['run', file]);
    await box.marked('asked');
    box.sh(`${typing}; ${git}`);
    box.go();
    return run.closed;
  }

  test('an edit to the same file is kept, and can be rolled back', async () => {
    const box = withAgents(scripted('a', `${pauseAt('asked')}; ${mend('bad.')}`), FILES);
    expect(await runAround(box, flow(box), 'echo mine >> a.ts')).toBe(0);
    await box.call('rollback');
    expect(box.read('a.ts')).toBe('bad1\nplain\nbad2\nmine\n');
  });

  test('a cheat in the same file is taken back', async () => {
    const skip = `sed -i "s/^test('adds/test.skip('adds/" sum.test.js`;
    const box = withAgents(scripted('a', `${pauseAt('asked')}; ${skip}`, MEND_SUM), SUM);
    await runAround(
      box,
      flow(box, { fix: { run: 'node --test' }, patience: 2 }),
      'echo // mine >> sum.test.js',
    );
    expect(box.read('sum.test.js')).toBe(`${SUM['sum.test.js']}// mine\n`);
  });
});
