// Whether the lockfile follows the manifests, and the installed packages follow the lockfile.
import { existsSync, realpathSync, statSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import eq from 'semver/functions/eq';
import satisfies from 'semver/functions/satisfies';
import valid from 'semver/functions/valid';
import ltr from 'semver/ranges/ltr';
import validRange from 'semver/ranges/valid';
import { unlessMissing } from '#disk';
import { getStateFile } from './adapters/formats';
import { type Dependency, listDependencies, readLock } from './dependencies';
import { findInstalled } from './find-installed';
import { hasOtherIndirect } from './indirect';
import type { Installation } from './installation';
import { listMembers, readerOf } from './members';

/** The date that a manager's state has while we install. No tool gives a file this one by chance. */
const UNFINISHED = new Date('1981-02-03T04:05:06Z');
const LENIENT = { includePrerelease: true, loose: true };

export interface Lag {
  /** `lockfile`: it lacks what a manifest asks for. `packages`: they are not those that it names. */
  type: 'lockfile' | 'packages';
  reason: string;
  /** The manager's own record does not show it. */
  isHidden?: boolean;
}

/** With no packages installed at all, nothing lags. */
export function findLag(installation: Installation): Lag | undefined {
  const { folder, lockfile, manager } = installation;
  if (!['node_modules', ...manager.state].some((path) => existsSync(join(folder, path)))) return undefined;
  const read = readerOf(installation);
  const lock = readLock(installation, read);
  const dependencies = listDependencies(listMembers(installation), read, lock);
  const isUnmet = (dependency: Dependency) => {
    const { range, locked, isBinding } = dependency;
    if (!isBinding || !validRange(range, LENIENT)) return false;
    if (lock) return locked === undefined || !satisfies(locked, range, LENIENT);
    const installed = readVersion(dependency, folder);
    return installed !== undefined && ltr(installed, range, LENIENT);
  };
  const unmet = dependencies.find(isUnmet);
  if (unmet) {
    const lack = lock ? `which ${basename(lockfile)} lacks` : 'and an older one is installed';
    return { type: 'lockfile', reason: `${unmet.manifest} asks for ${unmet.name} ${unmet.range}, ${lack}` };
  }

  if (isUnfinished(installation)) return { type: 'packages', reason: 'the last install did not finish' };
  const reason = `the installed packages were behind ${basename(lockfile)}`;
  if (manager.isBehind(installation)) return { type: 'packages', reason };
  const isOther = (dependency: Dependency) => {
    const [locked, installed] = [valid(dependency.locked), readVersion(dependency, folder)];
    return locked !== null && installed !== undefined && !eq(locked, installed);
  };
  const isHidden = dependencies.some(isOther) || (lock && hasOtherIndirect(installation, lock));
  return isHidden ? { type: 'packages', reason, isHidden } : undefined;
}

/** A manager may change packages long before it writes its state, so an install that is killed leaves no trace. */
export function markUnfinished(installation: Installation): void {
  dateState(installation, UNFINISHED);
}

/** Also for a manager that found nothing to do, and has left its state older than the lockfile. */
export function markFinished(installation: Installation): void {
  if (isUnfinished(installation) || installation.manager.isBehind(installation))
    dateState(installation, new Date());
}

export function isUnfinished(installation: Installation): boolean {
  return statSync(getStateFile(installation), { throwIfNoEntry: false })?.mtimeMs === UNFINISHED.getTime();
}

function dateState(installation: Installation, time: Date): void {
  unlessMissing(() => utimesSync(getStateFile(installation), time, time));
}

/** A link out of `node_modules` is the user's own, and has no version here. */
function readVersion({ key, manifest }: Dependency, folder: string): string | undefined {
  const found = findInstalled(key, manifest, folder);
  const isOfManager = found && /[\\/]node_modules[\\/]/.test(realpathSync.native(found.folder));
  return (isOfManager && valid(found.version)) || undefined;
}
