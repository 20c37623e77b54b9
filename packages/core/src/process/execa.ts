import Module from 'node:module';
import type * as Execa from 'execa';
import { hasCode } from '#disk';

let loaded: typeof Execa | undefined;

/** execa costs 14 MB and 90 ms, so it waits for the first command. */
export async function loadExeca(): Promise<typeof Execa> {
  // On Node 20, Yarn's Plug'n'Play cannot find the imports of an ES module that is required.
  if (process.versions.pnp) return import('execa');
  try {
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    return (loaded ??= require('execa') as typeof Execa);
  } catch (error) {
    if (!hasCode(error, 'ERR_REQUIRE_ESM')) throw error;
    // Jest's `require` refuses ES modules. Node's own loader spares users a transform in their tests of tasks.
    const node = Module as unknown as { _load(path: string): typeof Execa };
    return (loaded = node._load(require.resolve('execa')));
  }
}
