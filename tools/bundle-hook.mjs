// A hook starts anew on every event, and finding and reading each small module would take most of its time.
import { build } from 'esbuild';

export function bundleHook() {
  return build({
    entryPoints: ['start', 'handle'].map((name) => `dist/packages/learning/src/hook/${name}.js`),
    outdir: 'dist/hook',
    bundle: true,
    platform: 'node',
    minify: true,
    external: ['#core', '#store', 'libsql', 'diff', 'fastest-levenshtein'],
    // With the repository's own, `#diagnose` would be taken from the source and not from the build.
    tsconfigRaw: {},
  });
}
