import { parse } from 'yaml';
import { RENAME, shop } from './rig/shop';
import { NX_JSON } from './rig/workspace';

function runStep(workspace, script, jobEnv = {}) {
  const env = {
    ...jobEnv,
    CI: 'true',
    NX_BASE: workspace.sh('git rev-parse HEAD~').trim(),
    NX_HEAD: workspace.sh('git rev-parse HEAD').trim(),
    RUNNER_TEMP: workspace.out,
    GITHUB_OUTPUT: `${workspace.out}/output`,
    GITHUB_STEP_SUMMARY: `${workspace.out}/summary`,
  };
  return workspace.run('bash', ['-ec', script.replaceAll('npx ', '')], { env });
}

function readJob(workspace) {
  const file = parse(workspace.read('.github/workflows/knack.yml'));
  return { ...file, step: (name) => file.jobs.checks.steps.find((one) => one.name === name) };
}

test('the generated job annotates a failure, heals it from what the check saw, and leaves a patch', () => {
  const workspace = shop({ '.nvmrc': '22\n' }, { paid: { type: 'anthropic', model: 'm' } });
  workspace.passes('g', 'nx-knack:ci', '--publish=pull-request');
  workspace.sh(`git add -A; git commit -qm CI; ${RENAME}`);
  const { on, jobs, step } = readJob(workspace);
  expect(on).toHaveProperty('merge_group');
  expect(JSON.stringify(jobs.checks.steps)).toMatch(/nx-set-shas.*"node-version-file":".nvmrc"/);
  expect(step('Heal').env.ANTHROPIC_API_KEY).toContain(
    'head.repo.full_name == github.repository) && secrets.',
  );

  const [check, heal, report] = ['Check', 'Heal', 'Report'].map((name) => runStep(workspace, step(name).run));
  expect([check.status, heal.status, report.status]).toEqual([1, 0, 0]);
  expect(heal.text).toContain('starting from the failures that the last check saw');
  expect(report.stdout).toMatch(/^::error title=nx run cart%3Atypecheck,file=cart\/index.mjs,line=1::TS2305/);
  const summary = workspace.read('../out/summary');
  expect(summary).toBe(workspace.read('../out/knack/summary.md'));
  expect(summary).toMatch(/^## Mended: [^#]*Rename double to twice \| mended by script[^#]*Cost: [^#]*$/);
  expect(workspace.marks('output')).toEqual(['patched=true']);
  expect(workspace.sh('cat $OUT/knack/instincts/*.md')).toContain('has no exported member');

  workspace.reset();
  workspace.sh('git apply --index $OUT/knack/heal.patch');
  expect(workspace.status()).toEqual(['M  cart/index.mjs', 'M  till/index.mjs']);
});

test("a review of the branch's diff becomes annotations, also on a cache hit", () => {
  const answer = {
    summary: 's',
    findings: [{ file: 'index.mjs', line: 2, severity: 'high', message: 'Odd.' }],
  };
  const command = ['sh', '-c', `cat >> $OUT/prompts; echo >> $OUT/calls; echo '${JSON.stringify(answer)}'`];
  const workspace = shop({}, { script: { type: 'command', command } });
  workspace.passes('g', 'nx-knack:workflow', 'review', '--project=lib');
  workspace.passes('g', 'nx-knack:ci');
  workspace.sh(`git add -A; git commit -qm CI; ${RENAME}`);
  const { step } = readJob(workspace);

  for (let round = 0; round < 2; round++) {
    workspace.sh('rm -rf .knack/out .git/knack');
    expect(runStep(workspace, step('Review').run).status).toBe(0);
    expect(runStep(workspace, step('Report').run).stdout).toBe(
      '::warning title=Review%3A high,file=lib/index.mjs,line=2::Odd.\n',
    );
  }
  expect(workspace.marks('calls')).toHaveLength(1);
  expect(workspace.read('../out/prompts')).toMatch(
    /Review only these changes:\n--- a\/index.mjs[^]*\+export const twice/,
  );
});

test.each([
  ['its usual folder', {}],
  ['a folder that nx.json names', { cacheDirectory: 'tmp/cache' }],
])("another machine gets hits from the job's cache, where Nx would keep it in %s", (_, nxJson) => {
  const workspace = shop({
    'nx.json': { ...NX_JSON, ...nxJson },
    'lib/project.json': { name: 'lib', targets: { test: { command: 'echo >> $OUT/runs', cache: true } } },
  });
  workspace.passes('g', 'nx-knack:ci');
  workspace.sh(`git add -A; git commit -qm CI; ${RENAME}`);
  const { jobs, step } = readJob(workspace);
  const run = (name) => runStep(workspace, step(name).run, jobs.checks.env);
  expect(run("Adopt Nx's cache").status).toBe(0);
  expect(run('Check').status).toBe(1);

  workspace.sh(`tar -cf $OUT/cache.tar ${step("Save Nx's cache").with.path.replaceAll('\n', ' ')}
    rm -rf .nx .git/knack ~/.nx
    tar -xf $OUT/cache.tar
    cd .nx/workspace-data
    for file in *; do mv $file $(echo $file | sed -E 's/^.{32}/${'0'.repeat(32)}/'); done`);
  expect(run("Adopt Nx's cache").status).toBe(0);
  expect(run('Check').status).toBe(1);
  expect(workspace.marks('runs')).toHaveLength(1);
});

test("the job's cache is no change to a repository that does not ignore it", () => {
  const workspace = shop({ '.gitignore': 'node_modules\n.nx/workspace-data\n' });
  workspace.passes('g', 'nx-knack:ci');
  workspace.sh('git add -A; git commit -qm CI');
  workspace.write({ '.nx/cache/run.json': {} });
  runStep(workspace, readJob(workspace).step("Adopt Nx's cache").run);
  expect(workspace.status()).toEqual([]);
});

test("--after adds the jobs to the repository's own workflow", () => {
  const text = 'on:   pull_request # Ours\njobs:\n    test:\n        runs-on: "ubuntu-latest"\n';
  const workspace = shop({ '.github/workflows/ci.yml': text });
  expect(workspace.passes('g', 'nx-knack:ci', '--after=ci.yml')).toContain('one of these jobs fails: test.');
  expect(workspace.read('.github/workflows/ci.yml')).toContain(`${text}\n    knack:\n`);
  expect(workspace.has('.github/workflows/knack.yml')).toBe(false);
});

test('a coding program is pinned by a lockfile, and its secret is named', () => {
  const workspace = shop({}, { codex: { type: 'codex' } });
  Object.assign(workspace.env, JSON.parse(process.env.E2E_NPM_ENV));
  const output = workspace.passes('g', 'nx-knack:ci');
  expect(output).toContain('these secrets: CODEX_API_KEY.');
  expect(output).toContain('under Dependabot too');
  const { packages } = JSON.parse(workspace.read('.github/knack/package-lock.json'));
  expect(packages['node_modules/@openai/codex']).toHaveProperty('integrity');
  expect(workspace.has('.github/knack/node_modules')).toBe(false);
});

test('without a lockfile for the coding program, the generator says how to make one', () => {
  const workspace = shop({}, { codex: { type: 'codex' } });
  workspace.env.npm_config_offline = 'true';
  expect(workspace.passes('g', 'nx-knack:ci')).toMatch(
    /In .github\/knack, run: npm install .* @openai\/codex/,
  );
});
