// Which package manager a folder has, and where its packages are.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readIfThere } from '#disk';
import type { Adapter, Installation } from './adapters/adapter';
import { bun } from './adapters/bun';
import { readData, splitId, toData } from './adapters/formats';
import { npm } from './adapters/npm';
import { pnpm } from './adapters/pnpm';
import { yarn, yarnClassic } from './adapters/yarn';

export type { Installation };

const MANAGERS = [bun, yarn, pnpm, npm];

export function isLockfile(path: string): boolean {
  return MANAGERS.some(({ lockfiles }) => lockfiles.includes(basename(path)));
}

/** The installation that a folder belongs to: the nearest with a lockfile, or else with packages, up to `top`. */
export function installationAt(start: string, top: string): Installation | undefined {
  const folders = [start];
  for (let up = start; up !== top && up !== dirname(up); up = dirname(up)) folders.push(dirname(up));

  const locked = folders.find((folder) => MANAGERS.some((one) => lockfileIn(folder, one)));
  const hasPackages = (one: string) =>
    ['node_modules', 'package.json'].every((name) => existsSync(join(one, name)));
  const folder = locked ?? folders.findLast(hasPackages);
  if (!folder) return undefined;

  const manager = managerOf(folder);
  const lockfile = lockfileIn(folder, manager) ?? join(folder, manager.lockfiles[0] as string);
  const isClassic = manager === yarn && !(readIfThere(lockfile) ?? '').includes('\n__metadata:');
  return { folder, lockfile, manager: isClassic ? yarnClassic : manager };
}

/** For a folder that has neither a lockfile nor packages. */
export function npmAt(folder: string): Installation {
  return { folder, manager: npm, lockfile: join(folder, 'package-lock.json') };
}

/** Where there are several lockfiles, the manifest decides, and then what is installed. */
function managerOf(folder: string): Adapter {
  const { packageManager, devEngines } = readData(readIfThere, join(folder, 'package.json'));
  const declared =
    typeof packageManager === 'string'
      ? splitId(packageManager).name
      : toData(toData(devEngines).packageManager).name;
  const locked = MANAGERS.filter((one) => lockfileIn(folder, one));
  const isInstalled = ({ state }: Adapter) => state.some((file) => existsSync(join(folder, file)));
  return MANAGERS.find(({ program }) => program === declared) ?? locked.find(isInstalled) ?? locked[0] ?? npm;
}

function lockfileIn(folder: string, { lockfiles }: Adapter): string | undefined {
  return lockfiles.map((name) => join(folder, name)).find(existsSync);
}
