// Finding and reading a thousand small modules would be most of a command's start. So a package is one bundle.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { build } from 'esbuild';

export const manifest = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));

/** The libraries that users do not install, as the bundles so far import them. */
export const vendored = new Set();

export const FOR_NODE = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  // The `main` of jsonc-parser hides its imports from a bundler.
  mainFields: ['module', 'main'],
  // Jest, in which users try their tasks, has no `import()`.
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
};

/** Every module of a bundle requires `node:fs` anew, and each time Node would go through all its exports. */
export const BUILTINS_ONCE = {
  js: `'use strict';
require = ((load, builtins) =>
  Object.assign((id) => (id.startsWith('node:') ? (builtins[id] ??= load(id)) : load(id)), load))(require, {});`,
};

/**
 * Writes `outfile`, and for each entry a small file that takes its module from there. So the entries share their
 * state, and each runs only the modules that it imports.
 */
export async function bundleEntries(outfile, entries, options) {
  const loaders = entries.map(({ source }) => `  '${source}': () => require('${source}'),`);
  const { metafile } = await build({
    ...FOR_NODE,
    stdin: { contents: `module.exports = {\n${loaders.join('\n')}\n};`, resolveDir: '.' },
    outfile,
    metafile: true,
    ...options,
  });
  for (const { source, file, exportNames = [], shebang = '' } of entries) {
    const load = `module.exports = require('${pathFrom(posix.dirname(file), outfile)}')['${source}']();\n`;
    // Node reads the names that an ES module may import from the text.
    const names = exportNames.length > 0 ? `0 && (module.exports = { ${exportNames.join(', ')} });\n` : '';
    mkdirSync(posix.dirname(file), { recursive: true });
    writeFileSync(file, shebang + load + names, { mode: shebang ? 0o755 : 0o644 });
  }
  return Object.keys(metafile.inputs);
}

/** Points the imports of a bundle in `folder` at the built files of other packages and of vendored libraries. */
export function linkImports(folder, { inlined = [] } = {}) {
  const link = (specifier) => {
    if (isBuiltin(specifier) || packageOf(specifier) in manifest.dependencies) return specifier;
    if (specifier.startsWith('#')) return pathFrom(folder, manifest.imports[specifier]);
    vendored.add(specifier);
    return pathFrom(folder, vendorFileOf(specifier));
  };
  return {
    name: 'link-imports',
    setup: ({ onResolve }) =>
      onResolve({ filter: /^[^.]/ }, ({ path, kind }) =>
        kind === 'entry-point' || inlined.includes(path) ? undefined : { path: link(path), external: true },
      ),
  };
}

export function packageOf(specifier) {
  return /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];
}

export function vendorFileOf(specifier) {
  return `dist/vendor/${specifier}.js`;
}

export function pathFrom(folder, file) {
  const path = posix.relative(folder, file);
  return path.startsWith('../') ? path : `./${path}`;
}
