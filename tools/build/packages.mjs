// Our own packages, as `dist/packages/<name>/src/bundle.js`.
import { readFileSync } from 'node:fs';
import { dirname, posix, relative, sep } from 'node:path';
import { build } from 'esbuild';
import { BUILTINS_ONCE, bundleEntries, linkImports, manifest } from './bundle.mjs';

/** What is started or loaded by its path, beside all that package.json and the plugin's lists name. */
const SCRIPTS = [
  'bench/src/worker',
  'cli/src/program/index',
  'pipeline/src/tools/print-versions',
  'plugin/src/generators/ci/add-jobs',
  'plugin/src/generators/ci/template',
  'types/src/worker/main',
  'types/src/worker/watch-parent',
  'upgrade/src/migrations/listen',
];

export async function bundlePackages() {
  const entries = await describeEntries(listEntryFiles());
  const folders = new Set(entries.map(({ folder }) => folder));
  await Promise.all(
    [...folders].map((folder) =>
      bundleEntries(
        `${folder}/bundle.js`,
        entries.filter((entry) => entry.folder === folder),
        { banner: BUILTINS_ONCE, plugins: [linkImports(folder), keepPaths(folder)] },
      ),
    ),
  );
}

export function sourceOf(builtFile) {
  return posix.normalize(builtFile).replace(/^dist\/(.*)\.js$/, './$1.ts');
}

function listEntryFiles() {
  const implementations = [manifest.executors, manifest.generators, manifest['nx-migrations'].migrations]
    .map((list) => JSON.parse(readFileSync(list.replace('dist/', ''), 'utf8')))
    .flatMap(({ executors, generators }) => Object.values(executors ?? generators))
    .map(({ implementation, factory }) => `plugin/${implementation ?? factory}`);
  const files = [
    ...[manifest.bin, manifest.exports, manifest.imports].flatMap(Object.values),
    ...[...implementations, ...SCRIPTS].map((path) => `dist/packages/${path}.js`),
  ];
  return [...new Set(files.filter((file) => file.endsWith('.js')).map(posix.normalize))];
}

async function describeEntries(files) {
  const { metafile } = await build({
    entryPoints: files.map(sourceOf),
    outdir: 'dist/packages',
    format: 'esm',
    metafile: true,
    write: false,
    logLevel: 'error',
  });
  return files.map((file) => ({
    file,
    source: sourceOf(file),
    folder: /^.*?\/src/.exec(file)[0],
    exportNames: metafile.outputs[file].exports.filter((name) => name !== 'default'),
    shebang: /^#!.*\n/.exec(readFileSync(sourceOf(file), 'utf8'))?.[0],
  }));
}

/** A module's `__dirname` is what it would be if the module were a file of its own. */
function keepPaths(folder) {
  const load = ({ path }) => {
    const text = readFileSync(path, 'utf8');
    if (!text.includes('__dirname')) return undefined;
    const below = relative(folder.replace('dist/', ''), dirname(path)).replaceAll(sep, '/');
    const declaration = `const __dirname = require('node:path').join(__filename, '../${below}', '.');`;
    return { contents: declaration + text, loader: 'ts' };
  };
  return { name: 'keep-paths', setup: ({ onLoad }) => onLoad({ filter: /\.ts$/ }, load) };
}
