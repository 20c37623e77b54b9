import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { isFile, readFileText } from '#disk';
import { listFoldersAbove } from './files/folders-above';
import type { Installation } from './questions';

const MANIFEST = 'typescript/package.json';

/** The TypeScript that a file would import. Throws if there is none that can be used. */
export function findTypeScript(file: string): Installation {
  const manifest = findManifest(file);
  if (!manifest) throw new Error('the workspace has no TypeScript');
  const version = String((JSON.parse(readFileText(manifest)) as { version?: unknown }).version);
  const folder = dirname(manifest);
  if (/^[56]\./.test(version)) return { folder, version, api: 'service' };
  if (/^7\.[1-9]/.test(version)) return { folder, version, api: 'native' };
  throw new Error(`TypeScript ${version} is not supported`);
}

/** Node's own search remembers what an install has since replaced, and goes on to NODE_PATH, which may lead to us. */
function findManifest(file: string): string | undefined {
  if (process.versions.pnp) return createRequire(file).resolve(MANIFEST);
  const candidates = listFoldersAbove(file).map((folder) => join(folder, 'node_modules', MANIFEST));
  const manifest = candidates.find((candidate) => isFile(candidate));
  return manifest && realpathSync(manifest);
}
