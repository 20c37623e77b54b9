import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { install, pack, repository, scratchEnv } from '../../../tools/scratch.mjs';

/** Installs the packed product once, in a bare Nx workspace and in the example. Each test gets a copy of one. */
export default function installTemplates() {
  const templates = (process.env.E2E_TEMPLATES = realpathSync(mkdtempSync(join(tmpdir(), 'knack-e2e-'))));
  const env = scratchEnv(templates);
  const tarball = pack(templates, env);
  const { devDependencies } = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'));
  const nx = ['nx', '@nx/devkit'].map(
    (name) => `${name}@${process.env.E2E_NX_VERSION ?? devDependencies.nx}`,
  );

  mkdirSync(join(templates, 'bare'));
  writeFileSync(join(templates, 'bare/package.json'), '{ "name": "bare", "private": true }\n');
  install(join(templates, 'bare'), env, ...nx, tarball);

  cpSync(join(repository, 'e2e/example'), join(templates, 'example'), { recursive: true });
  install(join(templates, 'example'), env, ...nx, tarball);
}
