// `npm run test:workflows`: actionlint and zizmor on what the generator `ci` writes, for every mix of its settings.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createTreeWithEmptyWorkspace } from '@nx/devkit/testing';
import { addJobs } from '../../dist/packages/plugin/src/generators/ci/add-jobs.js';
import { renderWorkflow } from '../../dist/packages/plugin/src/generators/ci/template.js';

const CHOICES = [
  [{ publish: 'none' }, { publish: 'commit' }, { publish: 'pull-request' }],
  [{ reviews: [] }, { reviews: [{ target: 'agent-workflow', projects: ['cart', '@shop/till'] }] }],
  [{ usesUv: false }, { usesUv: true }],
  [
    { manager: 'npm', managerVersion: '11.13.0' },
    { manager: 'pnpm', managerVersion: '10.34.10' },
    { manager: 'pnpm', managerVersion: '10.34.10', isManagerDeclared: true },
    { manager: 'yarn', managerVersion: '1.22.22' },
    { manager: 'yarn', managerVersion: '4.9.0', isManagerDeclared: true },
    { manager: 'bun', managerVersion: '1.3.0' },
    { manager: 'bun', managerVersion: '1.3.0', isManagerDeclared: true },
  ],
  [
    { keys: [], programs: [] },
    { keys: ['OPENAI_API_KEY'], programs: [] },
    {
      keys: ['ANTHROPIC_API_KEY', 'CODEX_API_KEY'],
      programs: ['@anthropic-ai/claude-code', '@openai/codex'],
    },
  ],
];

/** For `--after`. Neither tool finds anything in it. */
const OWN_WORKFLOW = `name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions: {}
concurrency:
  group: ci-\${{ github.ref }}
  cancel-in-progress: true
jobs:
  test:
    name: test
    runs-on: ubuntu-latest
    steps:
      - run: npm test
`;

/** actionlint would pass over the scripts in silence if shellcheck were missing. */
const COMMANDS = [
  ['shellcheck', '--version'],
  ['actionlint', '-version'],
  ['actionlint'],
  [
    'zizmor',
    '--offline',
    '--quiet',
    '--strict-collection',
    '--persona=pedantic',
    ...process.argv.slice(2),
    '.',
  ],
];

function addToOwnWorkflow(setting) {
  const tree = createTreeWithEmptyWorkspace();
  tree.write('ci.yml', OWN_WORKFLOW);
  addJobs(tree, 'ci.yml', setting);
  return tree.read('ci.yml');
}

const settings = CHOICES.reduce(
  (mixes, choices) => mixes.flatMap((mix) => choices.map((choice) => ({ ...mix, ...choice }))),
  [{ branch: 'main', node: 'node-version-file: .nvmrc' }],
);
const root = mkdtempSync(join(tmpdir(), 'knack-workflows-'));
const folder = join(root, '.github/workflows');
mkdirSync(folder, { recursive: true });
spawnSync('git', ['init', '--quiet', root]);
for (const [index, setting] of settings.entries()) {
  writeFileSync(join(folder, `alone-${index}.yml`), renderWorkflow(setting));
  writeFileSync(join(folder, `after-${index}.yml`), addToOwnWorkflow(setting));
}

for (const [program, ...args] of COMMANDS) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit' });
  if (error) console.error(`${program} could not be started. Is it on the PATH? ${error.message}`);
  if (status !== 0) process.exitCode = 1;
}
if (process.exitCode) {
  console.error(`The workflows are kept in ${folder}.`);
} else {
  console.log(`No finding in ${settings.length * 2} workflows.`);
  rmSync(root, { recursive: true });
}
