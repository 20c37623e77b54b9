import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { readFileText } from '#disk';

/** The script of the workspace's own Nx. `npx` would cost a process more, and might download one. */
export function findNx(workspace: string): string | undefined {
  const manifest = findManifest(workspace);
  if (!manifest) return undefined;
  const { bin } = JSON.parse(readFileText(manifest)) as { bin?: { nx?: string } };
  return bin?.nx && join(dirname(manifest), bin.nx);
}

function findManifest(workspace: string): string | undefined {
  // Yarn has put its resolver into this process, and into NODE_OPTIONS for the processes that we start.
  if (process.versions.pnp) {
    try {
      return createRequire(join(workspace, 'package.json')).resolve('nx/package.json');
    } catch {
      return undefined;
    }
  }
  for (let folder = workspace; folder !== dirname(folder); folder = dirname(folder)) {
    const places = ['node_modules', '.nx/installation/node_modules'];
    const found = places.map((modules) => join(folder, modules, 'nx/package.json')).find(existsSync);
    if (found) return found;
  }
  return undefined;
}
