// Runs the contract of `types`, and the specs of `refactor`, against other versions of TypeScript. They are installed
// outside the repository, since version 7 would take over its `tsc`.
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

function runJest(name, args, env) {
  const words = ['node_modules/jest/bin/jest.js', '-c', `packages/${name}/jest.config.js`, ...args];
  const { status } = spawnSync(process.execPath, words, {
    cwd: repository,
    env: { ...process.env, ...env },
    stdio: 'inherit',
  });
  process.exitCode ||= status ?? 1;
}

try {
  const folders = versions.map(installTypeScript);
  runJest('types', ['contract'], { TYPESCRIPTS: folders.join(delimiter) });
  for (const [index, folder] of folders.entries()) {
    // Version 7 does not tell that a union of strings was written as `keyof`.
    const skipped = versions[index].startsWith('7') ? ['-t', '^(?!.*keyof)'] : [];
    runJest('refactor', skipped, { TYPESCRIPT: folder });
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
