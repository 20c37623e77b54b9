import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { generateWorkspace } from '../../../tools/generated-workspace.mjs';
import { install, pack, quietly, repository, scratchEnv } from '../../../tools/scratch.mjs';

/** Installs the packed product once, in a bare Nx workspace and in the example. Each test gets a copy of one. */
export default function installTemplates() {
  const templates = (process.env.E2E_TEMPLATES = realpathSync(mkdtempSync(join(tmpdir(), 'knack-e2e-'))));
  const env = scratchEnv(templates);
  const tarball = (process.env.E2E_TARBALL = pack(templates, env));
  const { devDependencies } = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'));
  const nx = ['nx', '@nx/devkit'].map(
    (name) => `${name}@${process.env.E2E_NX_VERSION ?? devDependencies.nx}`,
  );

  // For the tests that install with a scratch HOME: how npm reaches its registry and its cache here.
  const setting = (name) => [
    `npm_config_${name}`,
    quietly(templates, env, 'npm', 'config', 'get', name).trim(),
  ];
  const network = Object.entries(env).filter(([name]) => /^npm_config_|proxy$|CA_CERTS$|^SSL_/i.test(name));
  process.env.E2E_NPM_ENV = JSON.stringify(
    Object.fromEntries([
      ...network,
      setting('userconfig'),
      setting('cache'),
      ['npm_config_prefer_offline', 'true'],
    ]),
  );
  process.env.E2E_NX = nx.join(' ');

  mkdirSync(join(templates, 'bare'));
  writeFileSync(join(templates, 'bare/package.json'), '{ "name": "bare", "private": true }\n');
  install(join(templates, 'bare'), env, ...nx, tarball);
  lighten(join(templates, 'bare'), { hasCompiler: false });

  cpSync(join(repository, 'e2e/example'), join(templates, 'example'), { recursive: true });
  install(join(templates, 'example'), env, ...nx, tarball);
  lighten(join(templates, 'example'), { hasCompiler: true });
}

/** Only the tests that need this one pay for it. */
export function installGenerated() {
  const templates = process.env.E2E_TEMPLATES;
  generateWorkspace(join(templates, 'generated'), scratchEnv(templates), process.env.E2E_TARBALL);
  lighten(join(templates, 'generated'), { hasCompiler: true });
}

/** Each test copies the packages, and each repair does so again. Half of their files are never read. */
function lighten(workspace, { hasCompiler }) {
  const packages = join(workspace, 'node_modules');
  const unread = hasCompiler ? /\.(map|md)$|^(ajv|tar)\/.*\.ts$/ : /\.(map|md|[cm]?ts)$/;
  for (const entry of readdirSync(packages, { recursive: true, withFileTypes: true })) {
    const path = relative(packages, join(entry.parentPath, entry.name));
    if (entry.isFile() && unread.test(path) && !path.startsWith('nx-knack/')) rmSync(join(packages, path));
  }
}
