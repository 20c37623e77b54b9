// The guides and the type declarations of a version of a package, by path.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Installation, probePackages } from '#checks';
import type { RepairStep } from '#repair';
import type { Bump } from '../packages/bumps';

const MOST_BYTES = 20 * 2 ** 20;

export type Texts = Map<string, string>;

export function readInstalled(root: string, isWanted: (path: string) => boolean): Texts {
  const files: Texts = new Map();
  let bytes = 0;
  const walk = (folder: string) => {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = folder + entry.name;
      if (entry.isDirectory() && entry.name !== 'node_modules') walk(`${path}/`);
      if (!entry.isFile() || !isWanted(path) || bytes > MOST_BYTES) continue;
      const text = readFileSync(join(root, path), 'utf8');
      bytes += text.length;
      files.set(path, text);
    }
  };
  walk('');
  return files;
}

/** From the user's registry, so that a laptop and CI see the same. Nothing of it is run. */
export async function fetchOldTypes(
  { name, from }: Bump,
  installation: Installation,
  { context, site }: RepairStep,
): Promise<Texts | undefined> {
  if (!site.installs) return undefined;
  const { found } = await probePackages({ [name]: from }, { installation, installer: site }, (installed) =>
    [...installed.values()].map(({ folder }) => readInstalled(folder, isOfTypes)),
  );
  if (!found) context.logger.info(`${name} ${from} could not be fetched, so its types are not compared`);
  return found?.[0];
}

export function isOfTypes(path: string): boolean {
  return (/\.d\.[cm]?ts$/.test(path) && !/(^|\/)ts\d\.\d\//.test(path)) || path === 'package.json';
}
