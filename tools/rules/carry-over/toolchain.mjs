// ESLint and its plugins, pinned apart from the project's own, since their fixes are the answer key.
import { createHash } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { install } from '../../scratch.mjs';
import { writeInto } from '../workspace.mjs';

const PACKAGES = [
  'eslint@9.39.1',
  'eslint-plugin-unicorn@59.0.1',
  'typescript-eslint@8.46.4',
  'typescript@5.9.3',
];

export const toolchain = join(tmpdir(), `carry-over-tools-${hashText(PACKAGES.join()).slice(0, 10)}`);
export const loadTool = createRequire(join(toolchain, 'package.json'));

export function installToolchain() {
  const marker = join(toolchain, 'installed');
  if (existsSync(marker)) return;
  writeInto(toolchain, 'package.json', '{ "private": true }\n');
  install(toolchain, process.env, '--include=dev', ...PACKAGES);
  writeFileSync(marker, '');
}

export function hashText(text) {
  return createHash('sha1').update(text).digest('hex');
}
