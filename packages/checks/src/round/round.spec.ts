import { pauseAt, Sandbox } from '../../../../tools/testing/sandbox';

const printError = (name) => `echo "a.ts(1,1): error TS2304: Cannot find name '${name}'."`;

function check(box, fix, more = {}) {
  return box.call('run', box.workflow({ tasks: [{ id: 'check', fix, using: [] }], ...more }));
}

test('one error in the middle of 50 MB of output is found', () => {
  const box = Sandbox.repository({ 'a.ts': '' });
  const flood = 'yes "an ordinary line of a build log, of the usual length" | head -n 480000';
  const fix = { run: `${flood}; ${printError('needle')}; ${flood}; exit 2` };
  const { stdout } = box.knack('run', box.workflow({ tasks: [{ id: 'check', fix, using: [] }] }));
  expect(stdout).toMatch(/a.ts:1:1 TS2304\s+Cannot find name 'needle'/);
});

describe('with onlyNew', () => {
  function branchOf(files) {
    const box = Sandbox.repository({ 'a.ts': '', 'types.sh': `${printError('old')}; exit 2\n`, ...files });
    box.sh('git checkout -qb work; echo >> a.ts; git commit -qam Work');
    return box;
  }

  test('an old failure whose errors were all read is excused', async () => {
    const { status } = await check(
      branchOf({ 'types.js': `console.log("a.ts(1,1): error TS2304: Old."); process.exit(2);` }),
      { run: 'node types.js', onlyNew: true },
    );
    expect(status).toBe(0);
  });

  test('the base has the ignored settings, so a test that needs them is no old failure', async () => {
    const box = branchOf({
      '.gitignore': 'local.json\n',
      'local.json': '2',
      'rate.js': "try { exports.rate = require('./local.json'); } catch { exports.rate = 0; }\n",
      'a.test.js':
        "require('node:test')('rate', () => require('node:assert').equal(require('./rate').rate, 2));",
    });
    box.sh("echo 'exports.rate *= 5;' >> rate.js");
    expect((await check(box, { run: 'node --test', onlyNew: true })).status).toBe(1);
  });

  test("Mocha's failure is not excused where its settings bail", async () => {
    const box = branchOf({ '.mocharc.json': { bail: true }, 'bin/mocha': `${printError('old')}; exit 1` });
    box.sh('chmod +x bin/mocha');
    expect((await check(box, { run: 'bin/mocha', onlyNew: true })).stdout).toContain('count as new');
  });

  test.each([
    ['the second half of a chain never ran', 'sh types.sh && node --test'],
    ['that chain is behind a package script', 'npm test'],
    ['that chain is in a shell script', 'sh all.sh'],
    ['no error has a place', 'echo Translations are missing.; exit 1'],
  ])('an old failure is not excused where %s', async (_, run) => {
    const box = branchOf({
      'all.sh': 'set -e\nsh types.sh\nnode --test\n',
      'package.json': { scripts: { test: 'sh types.sh && node --test' } },
    });
    const { status, stdout } = await check(box, { run, onlyNew: true });
    expect(status).toBe(1);
    expect(stdout).toContain('count as new');
  });
});

test('a run that only checks runs again for a save that mends its failure', async () => {
  const box = Sandbox.repository({ 'a.ts': 'bad\n' });
  const run = `grep -q bad a.ts || exit 0; ${pauseAt('checking')}; ${printError('bad')}; exit 2`;
  const checking = check(box, { run }, { edits: false, writes: [] });
  await box.marked('checking');
  box.write({ 'a.ts': 'good\n' });
  box.go();
  expect((await checking).status).toBe(0);
  expect(box.read('a.ts')).toBe('good\n');
});
