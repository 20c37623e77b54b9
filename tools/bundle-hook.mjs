// A hook starts anew on every event, and finding and reading each small module would take most of its time.
// So it is three files: one that starts it, one for ordinary events, and one for failures and fixes.
import { build } from 'esbuild';

const FOLDER = 'dist/packages/learning/src';
const COMMON = {
  outdir: 'dist/hook',
  bundle: true,
  platform: 'node',
  minify: true,
  external: [
    '#core',
    '#config',
    '#guard',
    '#syntax',
    'libsql',
    'diff',
    'dotenv',
    'dotenv-expand',
    'fastest-levenshtein',
  ],
  // With the repository's own, `#diagnose` would be taken from the source and not from the build.
  tsconfigRaw: {},
};

/** What an ordinary event never loads: the outcomes, and all of `#diagnose` that loads on first use. */
const LATER = /\/outcomes$|^\.\/(diagnose|digest\/digest|command\/[\w-]+)$/;
const ordinary = {
  name: 'ordinary',
  setup: ({ onResolve }) => onResolve({ filter: LATER }, ({ path }) => ({ path, external: true })),
};

export async function bundleHook() {
  await build({
    ...COMMON,
    entryPoints: [`${FOLDER}/hook/start.js`, `${FOLDER}/hook/handle.js`],
    plugins: [ordinary],
  });
  await build({ ...COMMON, entryPoints: [`${FOLDER}/outcomes.js`] });
}
