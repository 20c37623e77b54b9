// Checks and bundles the packages into dist/, and writes the JSON schemas from the zod definitions.
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { bundleHook } from './build/hook.mjs';
import { bundlePackages } from './build/packages.mjs';
import { checkAndDeclare } from './build/types.mjs';
import { bundleVendored } from './build/vendor.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const require = createRequire(import.meta.url);

// npm prepares a package twice when it packs one, or installs one from git.
if (process.argv.includes('--if-missing') && existsSync('dist')) process.exit(0);

rmSync('dist', { recursive: true, force: true });
// Without types a build takes seconds, which is enough to try a change.
const typeErrors = process.argv.includes('--no-types') ? '' : checkAndDeclare();
if (typeErrors) {
  console.error(typeErrors);
  process.exit(1);
}

await bundlePackages();
await bundleHook();
await bundleVendored();

// What Nx reads of the plugin.
for (const path of readdirSync('packages/plugin', { recursive: true })) {
  const isForNx = /^(executors|generators|migrations)\.json$|schema\.json$/.test(path);
  if (isForNx) cpSync(`packages/plugin/${path}`, `dist/packages/plugin/${path}`);
}

// Users get the Python grammar without its package, which has an install script.
for (const name of ['prebuilds', 'LICENSE']) {
  const copy = `dist/packages/syntax/src/tree/lang-python/${name}`;
  cpSync(`node_modules/@ast-grep/lang-python/${name}`, copy, { recursive: true });
}

cpSync('packages/lab/scenarios', 'dist/packages/lab/scenarios', { recursive: true });
await build({
  entryPoints: ['packages/lab/page/main.ts', 'packages/lab/page/style.css'],
  outdir: 'dist/packages/lab/page',
  bundle: true,
  minify: true,
});

const { z } = require('zod');
const schemas = {
  workflow: require('#workflow').workflowSchema(),
  scenario: require('#lab').scenarioSchema,
  config: require('#config').configuration().configSchema,
};
mkdirSync('schemas', { recursive: true });
for (const [name, schema] of Object.entries(schemas)) {
  const json = z.toJSONSchema(schema, { io: 'input', target: 'draft-7' });
  writeFileSync(
    `schemas/${name}.json`,
    `${JSON.stringify({ title: `nx-knack ${name}`, ...json }, null, 2)}\n`,
  );
}
