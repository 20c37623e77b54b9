import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readIfThere } from '#disk';
import { isNewerThanState, npmIsBehind, pnpmIsBehind } from './behind';

export interface Manager {
  program: string;
  lockfiles: string[];
  /** Each install writes one of these. */
  state: string[];
  /** Installs what the lockfile names, and leaves it alone. */
  frozen: string[];
  /** Brings the lockfile up to the manifests first. */
  updating: string[];
  withoutScripts: string[];
  /** What else an install writes that git may track. */
  alsoWrites?: string[];
  isBehind(installation: Installation): boolean;
}

/** The packages of one lockfile. Paths are absolute. */
export interface Installation {
  folder: string;
  manager: Manager;
  /** It may not exist. */
  lockfile: string;
}

// `npm ci` would delete `node_modules` first, under the Nx that is running from it.
const npm: Manager = {
  program: 'npm',
  lockfiles: ['package-lock.json', 'npm-shrinkwrap.json'],
  state: ['node_modules/.package-lock.json'],
  frozen: ['--no-save', '--no-audit', '--no-fund'],
  updating: ['--no-audit', '--no-fund'],
  withoutScripts: ['--ignore-scripts'],
  isBehind: npmIsBehind,
};

// With no terminal to ask on, pnpm would stop where it has to build `node_modules` anew.
const pnpm: Manager = {
  program: 'pnpm',
  lockfiles: ['pnpm-lock.yaml'],
  state: ['node_modules/.modules.yaml', 'node_modules/.pnpm/lock.yaml'],
  frozen: ['--frozen-lockfile', '--config.confirm-modules-purge=false'],
  updating: ['--no-frozen-lockfile', '--config.confirm-modules-purge=false'],
  withoutScripts: ['--ignore-scripts'],
  isBehind: pnpmIsBehind,
};

const yarnClassic: Manager = {
  program: 'yarn',
  lockfiles: ['yarn.lock'],
  state: ['node_modules/.yarn-integrity'],
  frozen: ['--pure-lockfile', '--non-interactive'],
  updating: ['--non-interactive'],
  withoutScripts: ['--ignore-scripts'],
  isBehind: isNewerThanState,
};

const yarn: Manager = {
  program: 'yarn',
  lockfiles: ['yarn.lock'],
  state: ['.yarn/install-state.gz'],
  frozen: ['--immutable'],
  updating: ['--no-immutable'],
  withoutScripts: ['--mode=skip-build'],
  alsoWrites: ['.pnp.cjs', '.pnp.loader.mjs', '.pnp.data.json', '.yarn/cache', '.yarn/install-state.gz'],
  isBehind: isNewerThanState,
};

const bun: Manager = {
  program: 'bun',
  lockfiles: ['bun.lock', 'bun.lockb'],
  state: ['node_modules'],
  frozen: ['--no-save'],
  updating: [],
  withoutScripts: ['--ignore-scripts'],
  isBehind: isNewerThanState,
};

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

/** Where there are several lockfiles, the manifest decides, and then what is installed. */
function managerOf(folder: string): Manager {
  const declared = /"packageManager"\s*:\s*"(\w+)@/.exec(
    readIfThere(join(folder, 'package.json')) ?? '',
  )?.[1];
  const locked = MANAGERS.filter((one) => lockfileIn(folder, one));
  const isInstalled = ({ state }: Manager) => state.some((file) => existsSync(join(folder, file)));
  return MANAGERS.find(({ program }) => program === declared) ?? locked.find(isInstalled) ?? locked[0] ?? npm;
}

function lockfileIn(folder: string, { lockfiles }: Manager): string | undefined {
  return lockfiles.map((name) => join(folder, name)).find(existsSync);
}
