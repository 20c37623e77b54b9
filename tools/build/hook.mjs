// A hook starts anew on every event, and should read only the code that the event needs.
// So it is three files: one that starts it, one for ordinary events, and one for failures and fixes.
import { build } from 'esbuild';
import { BUILTINS_ONCE, FOR_NODE, linkImports } from './bundle.mjs';

const FOLDER = 'packages/learning/src';
const COMMON = { ...FOR_NODE, outdir: 'dist/hook', minify: true, banner: BUILTINS_ONCE };
const linked = linkImports(COMMON.outdir, { inlined: ['#disk', '#diagnose', '#rules', '#terminal'] });

/** What an ordinary event never loads: the outcomes, and all of `#diagnose` that loads on first use. */
const LATER = /\/outcomes$|^\.\/(diagnose|digest\/digest|command\/[\w-]+)$/;
const ordinary = {
  name: 'ordinary',
  setup: ({ onResolve }) => onResolve({ filter: LATER }, ({ path }) => ({ path, external: true })),
};

export async function bundleHook() {
  await build({
    ...COMMON,
    entryPoints: [`${FOLDER}/hook/start.ts`, `${FOLDER}/hook/handle.ts`],
    plugins: [ordinary, linked],
  });
  await build({ ...COMMON, entryPoints: [`${FOLDER}/outcomes.ts`], plugins: [linked] });
}
