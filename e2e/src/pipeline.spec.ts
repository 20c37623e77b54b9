import { isHit, resultsOf, statusesOf } from './rig/pipeline';
import { NX_JSON, Workspace } from './rig/workspace';

/** A target that notes in $OUT that it ran, and then does something. */
function step(name: string, then = 'true', more: object = {}) {
  return { command: `echo ${name} >> "$OUT/marks" && ${then}`, cache: true, ...more };
}

function project(name: string, targets: object) {
  return { [`libs/${name}/project.json`]: { name, targets } };
}

test('runs each stage once for all projects, and stops only the project that failed', () => {
  const workspace = new Workspace('bare', {
    ...project('good', { lint: step('good:lint'), test: step('good:test') }),
    ...project('bad', {
      lint: step('bad:lint', 'echo "a.ts(3,1): error TS1: <&> $API_TOKEN" && exit 2'),
      test: step('bad:test'),
    }),
    ...project('blocked', {
      build: step('blocked:build', 'echo "b.c:7:1: error: no such type" && exit 1'),
      test: step('blocked:test', 'true', { dependsOn: ['build'] }),
    }),
    ...project('idle', { build: step('idle:build') }),
  });
  workspace.env.API_TOKEN = 'hunter2-hunter2';
  const { status, text } = workspace.nx('run-many', '-t', 'pipeline');

  expect(status).toBe(1);
  const marks = workspace.marks();
  expect([marks.slice(0, 2).sort(), marks.slice(2).sort()]).toEqual([
    ['bad:lint', 'good:lint'],
    ['blocked:build', 'good:test'],
  ]);
  expect(text.match(/^start .*/gm)).toEqual(['start   lint', 'start   test']);
  expect(text).toMatch(/^bad +skipped +FAILED +skipped +not run$/m);
  expect(text).toContain('Skipped format: no format target');
  expect(text).toMatch(/a task that it depends on failed. Failed: blocked:build[^]*b\.c:7:1/);
  expect(text).not.toContain('idle');
  expect(statusesOf(workspace, 'libs/good')).toEqual(['skipped', 'passed', 'skipped', 'passed']);
  expect(workspace.read('.knack/out/libs/bad/pipeline/junit.xml')).toContain('&lt;&amp;&gt; [REDACTED]');
  expect(text + workspace.sh('cat .knack/out/libs/bad/pipeline/*')).not.toContain('hunter2');
  expect(workspace.knack('runs').stdout).toContain('There is no run');
});

test('is keyed by all that a stage reads, and restores what a stage writes', () => {
  const workspace = new Workspace('bare', {
    '.gitignore': 'node_modules\n.nx\nreports\n',
    'nx.json': { ...NX_JSON, namedInputs: { production: ['default', '!{projectRoot}/*.spec'] } },
    'libs/a/a.spec': 'one',
    ...project('a', {
      test: step('test', 'mkdir -p reports && echo "$MODE" > reports/a', {
        inputs: ['production', '^production', { env: 'MODE' }],
        outputs: ['{workspaceRoot}/reports/{projectName}'],
      }),
    }),
  });
  const run = (MODE: string) => workspace.run('nx', ['run', 'a:pipeline'], { env: { MODE } });
  expect(isHit(run('x'))).toBe(false);
  expect(isHit(run('y'))).toBe(false);
  expect(isHit(run('x'))).toBe(true);
  expect(workspace.read('reports/a')).toBe('x\n');

  // The pipeline runs again, and finds the stage in its own cache.
  workspace.write({ 'libs/a/a.spec': 'two' });
  expect(isHit(run('x'))).toBe(false);
  expect(resultsOf(workspace, 'libs/a').stages[3]).toMatchObject({ status: 'passed', cached: true });
  expect(workspace.marks()).toEqual(['test', 'test']);
});

test("uses another plugin's target, and refuses a cache that would not cover it", () => {
  const workspace = new Workspace('bare', {
    'nx.json': { ...NX_JSON, plugins: ['nx-knack', './plugin.js'] },
    // Nx 22 loads no local plugin without it.
    'tsconfig.base.json': {},
    'plugin.js': `exports.createNodesV2 = exports.createNodes = ['libs/*/project.json', (files) => files.map((file) => [file,
      { projects: { [require('path').dirname(file)]: { targets: { test: ${JSON.stringify(step('test', 'true', { inputs: [{ env: 'MODE' }] }))} } } } }])];`,
    ...project('a', { test: {} }),
    ...project('b', { test: {}, pipeline: { cache: true } }),
  });
  const { text } = workspace.nx('run-many', '-t', 'pipeline');
  expect(resultsOf(workspace, 'libs/a').stages[3]).toMatchObject({
    status: 'passed',
    command: 'nx run a:test',
  });
  expect(text).toContain('b:pipeline has "cache: true", but its inputs lack {"env":"MODE"}');
  expect(workspace.marks()).toEqual(['test']);
});

test('takes back what a format target of unknown effect writes, and never replays a fix', () => {
  const workspace = new Workspace('bare', {
    'libs/a/text': 'messy\n',
    'tidy.sh': 'echo tidy > libs/a/text',
    ...project('a', { format: { command: 'sh tidy.sh', cache: true } }),
  });
  const { status, text } = workspace.nx('run', 'a:pipeline', '--batch=false');
  expect(status).toBe(1);
  expect(text).toContain('It reformatted libs/a/text');
  expect(workspace.status()).toEqual([]);

  for (let times = 0; times < 2; times++) {
    workspace.passes('run', 'a:pipeline:fix');
    expect(workspace.read('libs/a/text')).toBe('tidy\n');
    workspace.reset();
  }
});
