import { scripted, withAgents } from '../../../../tools/testing/agents';
import { pauseAt } from '../../../../tools/testing/sandbox';

const RATE = 'exports.rate = 2;\n';
const ADD_EXPORT = "echo 'exports.taxRate = 2;' >>";
const MEND = "sed -i 's/taxRate/rate/' index.js";
const PACKAGE = 'node_modules/money/index.js';
const LINKED = 'venv/node_modules/money.js';
const SETTINGS = 'local/settings.js';
const LIST_COPIES = 'find .git/knack -name "*.copies" -o -name "*.call"';
const PAUSE_WHEN_MENDED = `grep -q taxRate index.js || [ -e $OUT/paused ] || { ${pauseAt('paused')}; }; node index.js`;

/** Its source uses a name that the required file lacks. The run is killed where it pauses. */
async function crash(agent, { required = 'money', check = 'node index.js', isolation = 'none' } = {}) {
  const box = withAgents(scripted('a', agent, 'true'), {
    '.gitignore': 'node_modules\ngenerated\nlocal\nvenv\n.env\n',
    [PACKAGE]: RATE,
    [LINKED]: RATE,
    'venv/pyvenv.cfg': '',
    'generated/api.js': RATE,
    [SETTINGS]: '// a\n\n// b\n\n// c\n',
    '.env': 'PORT=80\n',
    'index.js': `require('node:assert').equal(require('${required}').taxRate, 2);\n`,
  });
  const flow = box.workflow({ isolation, tasks: [{ id: 'repair', fix: { run: check }, attempts: 1 }] });
  const run = box.start(['run', flow]);
  await box.marked('paused');
  await run.kill();
  return { box, flow };
}

describe('after a kill during a call', () => {
  const editPackage = `${ADD_EXPORT} ${PACKAGE}; ${pauseAt('paused')}`;

  test.each(['rollback', 'abandon'])('%s puts back a package, with a rescue', async (command) => {
    const { box } = await crash(editPackage);
    const [, rescue] = /Put back .*: knack diff (\S+)/.exec((await box.call(command)).text);
    expect(box.read(PACKAGE)).toBe(RATE);
    expect((await box.call('diff', rescue)).stdout).toContain('+exports.taxRate');
    expect(box.sh(LIST_COPIES)).toBe('');
  });

  test('a resume does not pass on the edit', async () => {
    const { box } = await crash(editPackage);
    expect(box.knack('resume').status).toBe(1);
    expect(box.read(PACKAGE)).toBe(RATE);
    expect(box.sh(LIST_COPIES)).toBe('');
  });

  test('a repeated repair puts back a package that its copy links to, and says so', async () => {
    const agent = `${ADD_EXPORT} ${LINKED}; ${pauseAt('paused')}`;
    const { box, flow } = await crash(agent, { required: `./${LINKED}`, isolation: 'auto' });
    const { status, stdout } = await box.call('run', flow);
    expect(status).toBe(1);
    expect(stdout).toContain(`Put back ${LINKED}`);
    expect(stdout).not.toContain('its changes to');
  });

  test('a run after the rollback does not pass on an edit that could be a save', async () => {
    const agent = `${ADD_EXPORT} generated/api.js; ${pauseAt('paused')}`;
    const { box, flow } = await crash(agent, { required: './generated/api.js' });
    box.knack('rollback');
    expect((await box.call('run', flow)).status).toBe(1);
    expect(box.read('generated/api.js')).toBe(RATE);
  });

  test('a deleted file comes back, and a later save counts for the checks', async () => {
    const { box } = await crash(`rm .env; ${pauseAt('paused')}`, { required: './generated/api.js' });
    box.sh(`touch -t 202001010000 .git/knack/runs/*/journal*; ${ADD_EXPORT} generated/api.js`);
    expect((await box.call('resume')).status).toBe(0);
    expect(box.read('.env')).toBe('PORT=80\n');
  });
});

describe('a change that was set aside at a kill', () => {
  const saveSettings = `sed -i 's/a/saved/' ${SETTINGS}; echo new > local/new.js; ${MEND}`;

  test.each(['rollback', 'resume'])('comes back with a %s', async (command) => {
    const { box } = await crash(saveSettings, { check: PAUSE_WHEN_MENDED });
    await box.call(command);
    expect(box.read(SETTINGS)).toBe('// saved\n\n// b\n\n// c\n');
    expect(box.read('local/new.js')).toBe('new\n');
  });

  test('gives way to what was saved after the kill', async () => {
    const { box } = await crash(saveSettings, { check: PAUSE_WHEN_MENDED });
    box.sh(`sed -i 's/c/later/' ${SETTINGS}; echo later > local/new.js`);
    const { text } = await box.call('rollback');
    expect(box.read(SETTINGS)).toBe('// saved\n\n// b\n\n// later\n');
    expect(box.read('local/new.js')).toBe('later\n');
    expect(text).toMatch(/local\/new.js was written again.*knack apply/);
  });

  test('lets no resume pass', async () => {
    const check = `[ ! -e $OUT/calls ] || [ -e $OUT/paused ] || { ${pauseAt('paused')}; }; node index.js`;
    const agent = `${ADD_EXPORT} generated/api.js; echo >> README.md`;
    const { box } = await crash(agent, { required: './generated/api.js', check });
    expect((await box.call('resume')).status).toBe(1);
    expect(box.read('generated/api.js')).toBe(RATE);
  });
});
