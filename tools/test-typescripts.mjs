// Runs the contract of `types` against other versions of TypeScript. They are installed outside the repository,
// since version 7 would take over its `tsc`.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { install, repository } from './scratch.mjs';

const versions = process.argv.length > 2 ? process.argv.slice(2) : ['5.9', '7.1'];
const scratch = mkdtempSync(join(tmpdir(), 'knack-typescripts-'));

function installTypeScript(version) {
  const folder = join(scratch, version);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  install(folder, process.env, `typescript@${version}`);
  return join(folder, 'node_modules/typescript');
}

try {
  const env = { ...process.env, TYPESCRIPTS: versions.map(installTypeScript).join(delimiter) };
  const args = ['node_modules/jest/bin/jest.js', '-c', 'packages/types/jest.config.js', 'contract'];
  const jest = spawnSync(process.execPath, args, { cwd: repository, env, stdio: 'inherit' });
  process.exitCode = jest.status ?? 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
