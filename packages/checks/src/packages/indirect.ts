// Compares indirect dependencies with the lockfile, for the managers that keep no record of what they installed.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import eq from 'semver/functions/eq';
import valid from 'semver/functions/valid';
import { treePath } from '#disk';
import type { Installation, Lock, Placed } from './adapters/adapter';
import { readData, toData, toStrings } from './adapters/formats';
import { DEPENDENCY_FIELDS } from './declared';
import { listOverridden } from './dependencies';
import { findInstalled } from './find-installed';
import { listMembers, readerOf } from './members';

/** A member or a package, whose dependencies are yet to be looked at. */
interface Dependent {
  /** From the installation's folder. */
  manifest: string;
  place: Placed['place'];
  specs: [key: string, spec: unknown][];
}

/** Whether Node would load, from a member or from any package that it needs, another version than is locked. */
export function hasOtherIndirect(installation: Installation, lock: Lock): boolean {
  if (!lock.resolve) return false;
  const folder = realpathSync.native(installation.folder);
  const read = readerOf(installation);
  const overridden = listOverridden(read);
  const queue = listMembers(installation).map((manifest): Dependent => {
    const data = readData(read, manifest);
    const specs = DEPENDENCY_FIELDS.flatMap((field) => Object.entries(toData(data[field])));
    return { manifest, specs, place: manifest === 'package.json' ? [] : [String(data.name)] };
  });
  const visited = new Set<string>();

  for (const dependent of queue) {
    for (const [key, spec] of dependent.specs) {
      const found = findInstalled(key, dependent.manifest, folder);
      const manifest = found && treePath(folder, join(realpathSync.native(found.folder), 'package.json'));
      // A link out of `node_modules` is a member, or the user's own.
      if (!found || !manifest?.includes('node_modules/')) continue;
      const placed = lock.resolve(dependent.place, key, String(spec));
      const isExact = placed !== undefined && !overridden.has(key);
      const locked = isExact ? [placed.version] : lock.listVersions(String(found.manifest.name));
      if (isOther(found.version, locked)) return true;
      if (visited.has(manifest)) continue;
      visited.add(manifest);
      queue.push({ manifest, place: placed?.place ?? [], specs: listOwnSpecs(found.manifest) });
    }
  }
  return false;
}

/** A package from a file or a repository is locked by no version. */
function isOther(installed: string, locked: readonly string[]): boolean {
  if (locked.length === 0 || ![installed, ...locked].every((version) => valid(version))) return false;
  return !locked.some((version) => eq(version, installed));
}

/** A peer is its dependent's to choose, and what is bundled comes with the package. */
function listOwnSpecs(manifest: Record<string, unknown>): Dependent['specs'] {
  const bundled = manifest.bundleDependencies ?? manifest.bundledDependencies;
  if (bundled === true) return [];
  const others = [...Object.keys(toData(manifest.peerDependencies)), ...toStrings(bundled)];
  const specs = { ...toData(manifest.dependencies), ...toData(manifest.optionalDependencies) };
  return Object.entries(specs).filter(([key]) => !others.includes(key));
}
