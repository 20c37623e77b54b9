// Runs the tests that need other people's programs: `clients`, `models` or `compare`. CONTRIBUTING.md says what each needs.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { install, repository, scratchEnv } from '../../tools/scratch.mjs';
import installTemplates from '../src/rig/install.mjs';
import removeTemplates from '../src/rig/remove.mjs';

const CLIENTS = ['@anthropic-ai/claude-code', '@openai/codex', '@google/gemini-cli', 'opencode-ai'];

const [suite, ...flags] = process.argv.slice(2);
const jest = [
  join(repository, 'node_modules/.bin/jest'),
  '-c',
  'e2e/real/jest.config.js',
  `real/${suite}`,
  ...flags,
];
let command = jest;

if (suite === 'clients') {
  const folder = (process.env.CLIENTS_DIR ??= join(tmpdir(), 'knack-clients'));
  if (!existsSync(join(folder, 'node_modules'))) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, 'package.json'), '{}');
    install(folder, scratchEnv(folder), ...CLIENTS);
  }
  // A network of its own, with loopback alone.
  command = [
    'unshare',
    process.getuid() === 0 ? '-n' : '-rn',
    'sh',
    '-c',
    'ip link set lo up && exec "$@"',
    'sh',
    ...jest,
  ];
}

installTemplates();
try {
  process.exitCode =
    spawnSync(command[0], command.slice(1), { cwd: repository, stdio: 'inherit' }).status ?? 1;
} finally {
  await removeTemplates();
}
