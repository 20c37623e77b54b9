import { parse } from 'yaml';
import { Workspace } from './rig/workspace';

test('the steps of the generated job annotate a failure, heal it, and leave a patch and a lesson', () => {
  const workspace = new Workspace('bare', {
    'lib/project.json': { name: 'lib', targets: { test: { command: 'node lib/main.js' } } },
    'lib/main.js': '',
    '.knack/config.json': {
      agents: {
        mine: { type: 'command', command: ['sed', '-i', 's/trimm/trim/', 'main.js'] },
        paid: { type: 'anthropic', model: 'm' },
      },
      defaultAgent: 'mine',
    },
  });
  workspace.passes('g', 'nx-knack:ci', '--publish=pull-request');
  const { permissions, jobs } = parse(workspace.read('.github/workflows/knack.yml'));
  const step = (name) => jobs.checks.steps.find((one) => one.name === name);
  expect([permissions, jobs.checks.permissions]).toEqual([{ contents: 'read' }, undefined]);
  expect(step('Heal').env.ANTHROPIC_API_KEY).toContain(
    'head.repo.full_name == github.repository) && secrets.',
  );
  workspace.write({ 'lib/main.js': "console.log(' 100% '.trimm());\n" });
  workspace.sh('git add -A; git commit -qm break');

  const env = {
    CI: 'true',
    NX_BASE: 'HEAD~',
    RUNNER_TEMP: workspace.out,
    GITHUB_OUTPUT: `${workspace.out}/output`,
    GITHUB_STEP_SUMMARY: `${workspace.out}/summary`,
  };
  const [check, report, heal, patch] = ['Check', 'Report the checks', 'Heal', 'Report the repair'].map(
    (name) => workspace.run('sh', ['-ec', step(name).run.replaceAll('npx ', '')], { env }),
  );
  expect([check, report, heal, patch].map(({ status, text }) => status && text.slice(-1500))).toEqual([
    expect.any(String),
    0,
    0,
    0,
  ]);
  expect(report.stdout).toMatch(
    /^::error title=lib%3A test,file=lib\/main.js,line=1::.*100%25.*trimm is not a function\n$/,
  );
  expect(workspace.read('../out/summary')).toMatch(
    /0 of 1 project pass[^]*lib:agent-workflow-ci \| succeeded \| 1/,
  );
  expect([
    workspace.marks('output'),
    workspace.read('../out/knack/heal.patch'),
    workspace.sh('cat $OUT/knack/instincts/*.md'),
  ]).toEqual([
    ['patched=true'],
    expect.stringContaining("+console.log(' 100% '.trim());"),
    expect.stringContaining('trimm is not a function'),
  ]);
});
