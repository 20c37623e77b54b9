// Bun's install leaves the packages that its lockfile no longer has, and only the latest Bun has a command for that.
import { existsSync, lstatSync, realpathSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { listFolder, readIfThere, treePath, unlessMissing } from '#disk';
import { DEPENDENCY_FIELDS } from './declared';
import { listMembers, readerOf } from './members';
import type { Installation, Lock, Placed } from './adapters/adapter';
import { readBunLock } from './adapters/bun-lock';
import { readData, toData } from './adapters/formats';

/** With the isolated linker, every package can load what is linked here. */
const FALLBACKS = 'node_modules/.bun';

interface Entry {
  key: string;
  /** With an alias, that is not the key. */
  name: string;
  file: string;
  version: string;
  isLink: boolean;
}

/** Gives whether it has removed any. */
export function pruneBun(installation: Installation): boolean {
  const lock = readBunLock(readIfThere(installation.lockfile) ?? '');
  if (!lock) return false;
  const top = realpathSync.native(installation.folder);
  const fallbacks = listEntries(join(top, FALLBACKS), top);
  const unlocked = fallbacks.filter(({ name, version }) => !lock.listVersions(name).includes(version));
  const members = listMembers(installation);
  const ofMembers = members.flatMap((manifest) => {
    const data = readData(readerOf(installation), manifest);
    const place = manifest === 'package.json' ? [] : [String(data.name)];
    const isDeclared = (key: string) =>
      [...DEPENDENCY_FIELDS, 'peerDependencies'].some((field) => key in toData(data[field]));
    return listEntries(join(top, posix.dirname(manifest)), top).flatMap((entry) => {
      if (entry.isLink) return isDeclared(entry.key) ? [] : entry;
      const placed = lock.resolve(place, entry.key, '');
      return placed && !isOutdated(entry, placed, place) ? findShadows(entry, placed, { lock, top }) : entry;
    });
  });

  const extraneous = [...unlocked, ...ofMembers];
  for (const { file } of extraneous) rmSync(file, { recursive: true, force: true });
  if (extraneous.length === 0) return false;
  for (const manifest of members) removeBrokenLinks(join(top, posix.dirname(manifest), 'node_modules/.bin'));
  return true;
}

/** Below a package, only a copy that hides the locked one is surely Bun's. Others may have come in its archive. */
function findShadows(
  parent: Entry,
  { place }: Placed,
  scope: { lock: Required<Lock>; top: string },
): Entry[] {
  return listEntries(parent.file, scope.top).flatMap((entry) => {
    const placed = scope.lock.resolve(place, entry.key, '');
    if (!placed) return [];
    return isOutdated(entry, placed, place) ? entry : findShadows(entry, placed, scope);
  });
}

/** The lockfile has the package further up, in another version. */
function isOutdated({ version }: Entry, placed: Placed, from: Placed['place']): boolean {
  return placed.place.length <= from.length && placed.version !== version;
}

/** The packages in a folder's `node_modules`. A link that leads elsewhere is a member, or the user's own. */
function listEntries(folder: string, top: string): Entry[] {
  const packages = join(folder, 'node_modules');
  const keys = listFolder(packages).flatMap((name) =>
    name.startsWith('@') ? listFolder(join(packages, name)).map((inner) => `${name}/${inner}`) : name,
  );
  return keys.flatMap((key) => {
    const file = join(packages, key);
    const target = key.startsWith('.') ? undefined : unlessMissing(() => realpathSync.native(file));
    if (!target || !treePath(top, target)?.includes('node_modules/')) return [];
    const { name = key, version } = readData(readerOf({ folder: target }), 'package.json');
    return typeof version === 'string'
      ? { key, name: String(name), file, version, isLink: lstatSync(file).isSymbolicLink() }
      : [];
  });
}

function removeBrokenLinks(folder: string): void {
  const files = listFolder(folder).map((name) => join(folder, name));
  for (const file of files) if (!existsSync(file)) rmSync(file, { force: true });
}
