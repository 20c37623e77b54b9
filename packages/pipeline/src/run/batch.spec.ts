import { locate, readCacheBusters } from '#disk';
import { PLAIN } from '#terminal';
import { pauseAt, REPOSITORY, Sandbox } from '../../../../tools/testing/sandbox';
import { planFixes, planStages } from '../plan/plan';
import { cacheBusterOfPipeline } from '../plan/cache-buster';
import { renderResults } from '../report/table';
import { Files } from '../tools/files';
import { runPipelines } from './batch';

/** A project that is set up for Prettier, ESLint and Jest, with scripts installed under those names. */
function project(programs: Record<string, string>): Sandbox {
  const sandbox = Sandbox.repository({
    '.gitignore': 'node_modules\n',
    ...Object.fromEntries(['.prettierrc', 'eslint.config.js', 'jest.config.js'].map((name) => [name, ''])),
    'a/index.js': 'before',
  });
  for (const [name, script] of Object.entries(programs))
    sandbox.write({ [`node_modules/.bin/${name}`]: `#!/bin/sh\nOUT='${sandbox.out}'\n${script}\n` });
  sandbox.sh('chmod +x node_modules/.bin/*');
  return sandbox;
}

async function run(
  sandbox: Sandbox,
  { name = 'a', fix = false, goOn = false, signal = new AbortController().signal } = {},
) {
  const files = new Files(sandbox.root);
  const one = { name, folder: 'a', targets: {}, holdsOthers: false };
  const plans = planStages(files, one, {});
  const pipeline = {
    project: one,
    plans,
    fixes: fix ? planFixes(files, one, {}) : [],
    continue: goOn,
    output: '.knack/out/a',
    keyed: ['a', '!a/report'],
  };
  const batch = {
    place: locate(sandbox.root, sandbox.env),
    pipelines: [pipeline],
    parallel: 2,
    hashedAt: Date.now(),
  };
  const outcome = await runPipelines(batch, { signal, onEvent() {}, onWait() {} });
  return { ...outcome, stages: outcome.results[0]?.stages ?? [] };
}

test('stops at a tool that is not installed, and says how to get it', async () => {
  const { stages } = await run(project({ prettier: '', jest: '' }));
  expect(stages).toMatchObject([
    { status: 'passed' },
    { status: 'failed', reason: expect.stringContaining('npm install --save-dev eslint') },
    { status: 'skipped' },
    { status: 'not-run', reason: 'lint failed' },
  ]);
});

test('shows a runner that found no tests as skipped, not as passed', async () => {
  const { stages, results } = await run(
    project({ prettier: '', eslint: '', jest: 'echo "No tests found, exiting with code 1"; exit 1' }),
  );
  expect(stages[3]).toMatchObject({ status: 'skipped', reason: 'jest found nothing to check' });
  expect(results[0]?.status).toBe('passed');
});

test('finds an error in the middle of a long output, and logs all of it', async () => {
  const noise = 'yes checking a file | head -n 100000';
  const sandbox = project({ prettier: `${noise}; echo "a.ts(1,2): error TS1005: no"; ${noise}; exit 1` });
  const { stages } = await run(sandbox);
  expect(stages[0]?.diagnosis?.diagnostics[0]).toMatchObject({ file: 'a.ts', code: 'TS1005' });
  expect(sandbox.read(stages[0]?.log ?? '').split('\n')).toHaveLength(200_003);
});

test('keeps names and output as text in XML and on a terminal', async () => {
  const sandbox = project({
    prettier: String.raw`printf 'error: </failure> & ]]> \033[2J\001\357\277\277\n'; exit 1`,
  });
  const { results } = await run(sandbox, { name: '"<a>\x1b[31m' });
  const read = `import sys, xml.etree.ElementTree as T; c = T.parse(sys.argv[1]).find('.//testcase'); print(c.get('classname')[:4], c[0].text)`;
  const { stdout } = sandbox.run('python3', ['-c', read, '.knack/out/a/junit.xml'], { env: process.env });
  expect(stdout).toMatch(/^"<a> [^]*<\/failure> & ]]>/);
  expect(renderResults(results, PLAIN)).not.toContain('\x1b');
});

test('does not pass when it is stopped, and takes back fixes that were half made', async () => {
  const sandbox = project({ eslint: 'echo after > index.js', prettier: pauseAt('formatting') });
  const stop = new AbortController();
  const running = run(sandbox, { fix: true, signal: stop.signal });
  await sandbox.marked('formatting');
  expect(sandbox.read('a/index.js')).toBe('after\n');
  stop.abort(new Error('stopped by SIGINT'));

  expect(await running).toMatchObject({ stopped: 'stopped by SIGINT', results: [{ status: 'failed' }] });
  expect(sandbox.read('a/index.js')).toBe('before');
});

test.each([
  ['echo saved > a/index.js', true],
  ['rm a/index.js', true],
  ['echo written > a/report', false],
  ['echo saved > README.md', false],
])('if `%s` happens while it passes, a fresh cache key is %s', async (edit, isMoved) => {
  const sandbox = project({ prettier: edit, eslint: '', jest: '' });
  expect((await run(sandbox)).results[0]?.status).toBe('passed');
  expect(cacheBusterOfPipeline('a') in readCacheBusters(locate(sandbox.root, sandbox.env))).toBe(isMoved);
});

test('reports what the real Prettier, ESLint, tsc and Jest find, and fixes what can be fixed', async () => {
  const sandbox = Sandbox.repository({
    '.gitignore': 'node_modules\n',
    '.prettierrc': { singleQuote: true },
    'eslint.config.js': "module.exports = [{ rules: { 'prefer-const': 'error' } }];\n",
    'a/jest.config.js': 'module.exports = {};\n',
    'a/tsconfig.json': '{ "compilerOptions": { "types": [], "lib": ["es5"] }, "files": ["rate.ts"] }\n',
    'a/rate.ts': "export const rate: number = 'high';\n",
    'a/sum.spec.js': 'let sum   = 1 + 1\ntest("adds", () => expect(sum).toBe(3))\n',
  });
  sandbox.sh(`ln -s "${REPOSITORY}/node_modules" .`);
  const { stages, results } = await run(sandbox, { goOn: true });
  expect(stages.map(({ status }) => status)).toEqual(['failed', 'failed', 'failed', 'failed']);
  for (const cause of ['sum.spec.js', 'prefer-const', 'rate.ts:1:14 TS2322', 'Expected: 3'])
    expect(renderResults(results, PLAIN)).toContain(cause);

  await run(sandbox, { fix: true });
  expect(sandbox.read('a/sum.spec.js')).toBe(
    "const sum = 1 + 1;\ntest('adds', () => expect(sum).toBe(3));\n",
  );
});

test("runs a Python project's tools from its environment, and names one that is missing", async () => {
  const sandbox = Sandbox.repository({
    '.gitignore': '.venv\n',
    '.venv/pyvenv.cfg': '',
    'a/pyproject.toml': '[tool.ruff]\n[tool.mypy]\n[tool.pytest.ini_options]\n',
    'a/test_tax.py': '',
  });
  for (const name of ['ruff', 'mypy', 'pytest'])
    sandbox.write({ [`.venv/bin/${name}`]: `#!/bin/sh\necho ${name} "$1" >> '${sandbox.out}/marks'\n` });
  sandbox.sh('chmod +x .venv/bin/*');
  expect((await run(sandbox)).results[0]?.status).toBe('passed');
  expect(sandbox.marks().join()).toMatch(/^ruff format,ruff check,mypy .*,pytest/);

  sandbox.sh('rm .venv/bin/ruff');
  process.env.PATH = '/usr/bin:/bin';
  const { stages } = await run(sandbox).finally(() => (process.env.PATH = sandbox.env.PATH));
  expect(stages[0]?.reason).toContain('pip install ruff');
});
