import { join, posix } from 'node:path';
import { readIfThere } from '#disk';
import { type Data, readData, toData } from './adapters/formats';

export interface InstalledPackage {
  folder: string;
  version: string;
  manifest: Record<string, unknown>;
}

/** As Node would find it from a file of the workspace. Yarn's Plug'n'Play keeps none on disk. */
export function findInstalled(name: string, from: string, workspace: string): InstalledPackage | undefined {
  for (let up = posix.dirname(from); ; up = posix.dirname(up)) {
    const folder = join(workspace, up, 'node_modules', name);
    const manifest = readJsonObject(join(folder, 'package.json'));
    if (typeof manifest.version === 'string') return { folder, version: manifest.version, manifest };
    if (up === '.') return undefined;
  }
}

/** A package's broken file is not the user's to mend, and counts as empty. */
export function readJsonObject(file: string): Record<string, unknown> {
  return readData(readIfThere, file);
}

/** The range of each of its dependencies and peers, by name. */
export function readDemands({ manifest }: InstalledPackage): Data {
  return { ...toData(manifest.dependencies), ...toData(manifest.peerDependencies) };
}
