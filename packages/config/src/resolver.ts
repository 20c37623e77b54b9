// Which files an import in a user's script or settings leads to. None of them is run.
import { dirname } from 'node:path';
import type * as Oxc from 'oxc-resolver';
import { isFile } from '#disk';

const JAVASCRIPT = ['.js', '.mjs', '.cjs', '.jsx'];
const TYPESCRIPT = ['.ts', '.tsx', '.mts', '.cts'];

/** Paths are absolute. Where a source lies beside its compiled twin, runners differ, so it gives both. */
export type Resolver = (importer: string, specifier: string) => string[];

/** It remembers what it has seen on disk, so make one for each search. */
export function createResolver(
  options: Pick<Oxc.NapiResolveOptions, 'mainFields' | 'mainFiles' | 'symlinks' | 'tsconfig'> = {},
): Resolver {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- it is native, and every Nx command loads this package
  const { ResolverFactory } = require('oxc-resolver') as typeof Oxc;
  const shared = { symlinks: false, conditionNames: ['node', 'import', 'require'], ...options };
  const asNode = new ResolverFactory({ ...shared, extensions: [...JAVASCRIPT, '.json'] });
  const asTypeScript = asNode.cloneWithOptions({
    ...shared,
    extensions: TYPESCRIPT,
    // TypeScript names a file as it will be called once it is compiled.
    extensionAlias: Object.fromEntries(JAVASCRIPT.map((extension) => [extension, TYPESCRIPT])),
  });
  return (importer, specifier) => {
    const paths = [asNode, asTypeScript].flatMap(
      (factory) => factory.sync(dirname(importer), specifier).path ?? [],
    );
    // A specifier's query stays on its path.
    return [...new Set(paths)].filter(isFile);
  };
}
