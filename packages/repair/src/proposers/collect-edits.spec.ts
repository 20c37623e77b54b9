import { promptOf, scripted, withAgents } from '../../../../tools/testing/agents';
import { flow, mend, save, TYPES } from '../../../../tools/testing/faulty-files';
import { pauseAt } from '../../../../tools/testing/sandbox';

const FILES = {
  'types.sh': TYPES,
  'a.ts': 'bad1\nplain\nbad2\n',
  'page.ts': 'empty\n',
  '.gitignore': 'local\n',
};
const TYPING = save("echo '// @ts-ignore' > page.ts; echo mine > NOTES.md; sed -i s/plain/typed/ a.ts");

function expectOnlySaves(box) {
  expect(box.read('a.ts')).toBe('bad1\ntyped\nbad2\n');
  expect(box.read('page.ts')).toBe('// @ts-ignore\n');
  expect(box.read('NOTES.md')).toBe('mine\n');
}

describe('what the user saves', () => {
  test("during a call is not the agent's, is not in the patch, and outlasts a rollback", async () => {
    const box = withAgents(scripted('a', `${mend('bad.')}; ${TYPING}`), FILES);
    const { status, changes, projects } = await box.callJson('run', flow(box));
    expect(status).toBe('succeeded');
    expect(box.read('a.ts')).toBe('good\ntyped\ngood\n');
    expect(changes).toEqual([{ path: 'a.ts', kind: 'modified' }]);
    expect(projects[0].savedMeanwhile).toEqual(['NOTES.md', 'page.ts', 'a.ts']);
    expect((await box.call('diff')).stdout).not.toContain('+typed');
    await box.call('rollback');
    expectOnlySaves(box);
  });

  test.each([
    ['beside an edit that is kept', [`${mend('bad1')}; ${TYPING}`, 'true']],
    ['after an edit that is kept', [mend('bad1'), `${TYPING}; echo idle >> a.ts`]],
    ['beside an agent that fails', [`${mend('bad1')}; ${TYPING}; exit 1`]],
  ])('%s stays when the repair fails', async (_, scripts) => {
    const box = withAgents(scripted('a', ...scripts), FILES);
    expect((await box.callJson('run', flow(box))).status).toBe('rolled-back');
    expectOnlySaves(box);
  });

  test('during the checks of an edit that is undone stays', async () => {
    const box = withAgents(scripted('a', 'echo idle >> a.ts'), FILES);
    const run = 'grep -q idle a.ts && sed -i s/plain/typed/ a.ts && echo mine > NOTES.md; sh types.sh';
    await box.call('run', flow(box, { fix: { run } }));
    expect(box.status()).toEqual([' M a.ts', '?? NOTES.md']);
    expect(box.read('a.ts')).toBe('bad1\ntyped\nbad2\n');
  });

  test('on the line that the agent edits wins, and the summary says so', async () => {
    const box = withAgents(scripted('a', `${mend('bad.')}; ${save('sed -i s/bad2/mine/ a.ts')}`), FILES);
    const { stdout } = await box.call('run', flow(box));
    expect(box.read('a.ts')).toBe('good\nplain\nmine\n');
    expect(stdout).toContain('You changed the same lines as an edit of the repair in a.ts, so yours stand');
  });

  test('in a folder that the agent made stays, and so does a deletion', async () => {
    const agent = scripted(
      'a',
      `${mend('bad1')}; mkdir new; touch new/ours`,
      save('touch new/mine; rm page.ts'),
    );
    const box = withAgents(agent, FILES);
    await box.call('run', flow(box));
    expect(box.status()).toEqual([' D page.ts', '?? new/mine']);
  });

  test.each([
    ['SIGINT', []],
    ['SIGKILL', ['rollback']],
  ])('stays after %s', async (signal, commands) => {
    const box = withAgents(scripted('a', mend('bad1'), `${TYPING}; ${pauseAt('asked')}`), FILES);
    const run = box.start(['run', flow(box)]);
    await box.marked('asked');
    await run.kill(signal);
    for (const command of commands) box.knack(command);
    expectOnlySaves(box);
  });

  test("is not taken for a fixer's edit", async () => {
    const eslint = `#!/bin/sh\ncase "$*" in *--fix*) ${mend('bad1')}; ${TYPING};; *) sh types.sh;; esac\n`;
    const box = withAgents({}, { ...FILES, 'node_modules/.bin/eslint': eslint });
    box.sh('chmod +x node_modules/.bin/eslint');
    const { changes } = await box.callJson('run', flow(box, { fix: { run: 'eslint .' } }));
    expect(changes).toEqual([{ path: 'a.ts', kind: 'modified' }]);
    expectOnlySaves(box);
  });
});

describe("the agent's copy", () => {
  test('has uncommitted and ignored files', async () => {
    const box = withAgents(scripted('a', 'cat draft local/notes >> $OUT/marks'), FILES);
    box.write({ draft: 'uncommitted\n', 'local/notes': 'ignored\n' });
    await box.call('run', flow(box));
    expect(box.marks()).toEqual(['uncommitted', 'ignored']);
  });

  test('has a link to a Python environment, and no edit through that link stays', async () => {
    const box = withAgents(scripted('a', 'echo patched > local/site.py'), FILES);
    box.write({ 'local/pyvenv.cfg': '', 'local/site.py': 'original\n' });
    const { status } = await box.callJson(
      'run',
      flow(box, { fix: { run: 'grep -q patched local/site.py' } }),
    );
    expect(status).toBe('rolled-back');
    expect(box.read('local/site.py')).toBe('original\n');
  });

  test.each(['../out/agent.sh', '$ROOT/agent.sh'])('is where the agent %s edits', async (script) => {
    const box = withAgents({}, { ...FILES, 'agent.sh': `cd "$(dirname "$0")"; ${mend('bad.')}` });
    const agents = { a: { type: 'command', command: ['sh', script.replace('$ROOT', box.root)] } };
    box.write({ '../out/agent.sh': mend('bad.'), '.knack/config.json': { agents, defaultAgent: 'a' } });
    expect((await box.callJson('run', flow(box))).changes).toEqual([{ path: 'a.ts', kind: 'modified' }]);
  });

  test('is where the paths in its brief lead', async () => {
    const box = withAgents(scripted('a', 'true'), FILES);
    await box.call('run', flow(box, { prompt: `Read ${box.root}/page.ts.` }));
    expect(promptOf(box, 'a-1')).toMatch(/Read \S+\/worktrees\/\S+\/page.ts/);
  });

  test('cannot be left to make a cheat pass', async () => {
    const box = withAgents(scripted('a', save('echo true > types.sh')), FILES);
    const { error } = await box.callJson('run', flow(box));
    expect(error.message).toContain("a check was weakened by a change that is not the repair's to undo");
  });
});

test('a fixer that is killed costs only its own edit', async () => {
  const box = withAgents({}, FILES);
  const fixers = [mend('bad1'), 'echo half > page.ts; kill -9 $$', mend('bad2')];
  expect((await box.callJson('run', flow(box, { fixers }))).status).toBe('succeeded');
  expect(box.status()).toEqual([' M a.ts']);
});

test('the rollback after a killed fixer leaves uncommitted work in the file that it had begun on', async () => {
  const box = withAgents({}, FILES);
  box.write({ 'page.ts': 'uncommitted\n' });
  await box.call('run', flow(box, { fixers: [mend('bad1'), 'echo half > page.ts; kill -9 $$'] }));
  expect(box.read('page.ts')).toBe('uncommitted\n');
});

test.each([
  ['turns a folder into a file', 'rm -r docs; echo text > docs'],
  ['turns a folder of tests into a file', 'rm -r test; echo text > test'],
  ['turns a file into a folder', 'rm notes; mkdir notes; touch notes/first'],
  ['cannot be written', `${mend('bad.')}; rm -r lib; echo text > lib`],
])('an edit that %s is undone, and the next call goes on', async (_, script) => {
  const files = { ...FILES, 'docs/page': 'x\n', 'test/input': 'x\n', notes: 'x\n', 'lib/index': 'x\n' };
  const box = withAgents(scripted('a', script, mend('bad.')), files);
  box.write({ 'lib/local': 'ignored\n' });
  await box.call('run', flow(box, { patience: 2 }));
  expect(box.status()).toEqual([' M a.ts']);
});

test("a fixer that the user names finishes an agent's edit", async () => {
  const box = withAgents(scripted('a', 'echo good > schema'), { ...FILES, schema: FILES['a.ts'] });
  expect((await box.callJson('run', flow(box, { fixers: ['cp schema a.ts'] }))).status).toBe('succeeded');
  expect(box.status()).toEqual([' M a.ts', ' M schema']);
});
