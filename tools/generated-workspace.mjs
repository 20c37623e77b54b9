// A workspace that Nx's own generators make, with project references, for the end-to-end tests and the benchmark.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, install, quietly, repository } from './scratch.mjs';

/** It has the libraries `@shop/money` and `@shop/cart`, and nx-knack turned on. All of it is committed. */
export function generateWorkspace(root, env, tarball) {
  const { devDependencies } = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'));
  const version = env.E2E_NX_VERSION ?? devDependencies.nx;
  mkdirSync(root, { recursive: true });
  const write = (file, data) => writeFileSync(join(root, file), JSON.stringify(data));
  write('package.json', { name: '@shop/source', private: true, workspaces: ['packages/*'] });
  write('nx.json', { analytics: false, neverConnectToCloud: true, defaultBase: 'main' });
  writeFileSync(join(root, '.gitignore'), 'node_modules\n.nx\ndist\nout-tsc\ntest-output\n');
  const plugins = ['nx', '@nx/devkit', '@nx/js', '@nx/eslint', '@nx/jest'].map(
    (name) => `${name}@${version}`,
  );
  install(root, env, '--save-exact', ...plugins, tarball);

  const quick = {
    ...env,
    NX_ISOLATE_PLUGINS: 'false',
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
  };
  const nx = (...args) => quietly(root, quick, join(root, 'node_modules/.bin/nx'), ...args);
  const generate = (...args) => nx('generate', ...args, '--no-interactive');
  generate('@nx/js:init', '--addPlugin', '--addTsPlugin', '--formatter=prettier');
  for (const name of ['money', 'cart'])
    generate(
      '@nx/js:library',
      `packages/${name}`,
      '--bundler=tsc',
      '--linter=eslint',
      '--unitTestRunner=jest',
    );
  // They are plain JavaScript, and Node 20 would load them through ts-node, which rejects them.
  for (const name of ['money', 'cart'])
    renameSync(
      join(root, 'packages', name, 'jest.config.cts'),
      join(root, 'packages', name, 'jest.config.cjs'),
    );
  generate('nx-knack:init');
  commitAll(root, env);
}
