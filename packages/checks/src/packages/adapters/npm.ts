import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ancestorsOf, readIfThere, unlessMissing } from '#disk';
import type { Adapter, Installation } from './adapter';
import { parseData, readWorkspaces } from './formats';

const STATE = 'node_modules/.package-lock.json';
const MAY_LACK = ['optional', 'devOptional', 'peer', 'extraneous', 'inBundle'] as const;

interface Entry extends Partial<Record<(typeof MAY_LACK)[number] | 'link' | 'dev', boolean>> {
  name?: string;
  version?: string;
  integrity?: string;
}

// `npm ci` would delete `node_modules` first, under the Nx that is running from it.
export const npm: Adapter = {
  program: 'npm',
  lockfiles: ['package-lock.json', 'npm-shrinkwrap.json'],
  state: [STATE],
  frozen: ['--no-save', '--no-audit', '--no-fund'],
  updating: ['--no-audit', '--no-fund'],
  withoutScripts: ['--ignore-scripts'],
  listMemberGlobs: (read, folder) => (folder ? [] : readWorkspaces(read, folder)),
  readLock(text) {
    const entries = readEntries(text);
    return (
      entries && {
        find: ({ folder }, key) =>
          [folder, ...ancestorsOf(folder), '']
            .map((up) => entries[posix.join(up, 'node_modules', key)])
            .find(Boolean)?.version,
        listVersions: (name) =>
          Object.entries(entries).flatMap(([path, entry]) =>
            (entry.name ?? path.split('node_modules/').at(-1)) === name ? (entry.version ?? []) : [],
          ),
      }
    );
  },
  isBehind,
  probe: {
    parent: 'node_modules/.cache',
    listSettings: (read) => ({ '.npmrc': read('.npmrc') }),
    flags: ['--legacy-peer-deps', '--no-package-lock-only'],
  },
  scripts: {
    off: ['ignore-scripts', 'true'],
    // npm 11 lists them too, and runs them.
    blocked: { args: ['install-scripts', 'ls'], name: /(?<=\bblocked\b[^]*)^ {2}(\S+)@\S+ \(/gm },
  },
};

function readEntries(text: string | undefined): Record<string, Entry> | undefined {
  return parseData('json', text)?.packages as Record<string, Entry> | undefined;
}

function isBehind({ folder, lockfile }: Installation): boolean {
  const [wanted, installed] = [lockfile, join(folder, STATE)].map((file) => readEntries(readIfThere(file)));
  if (!wanted || !installed) return false;
  const omitsDev = !Object.values(installed).some(({ dev }) => dev) && process.env.NODE_ENV === 'production';
  return Object.entries(wanted).some(([path, entry]) => {
    if (!path.includes('node_modules/')) return false;
    const found = unlessMissing(() => lstatSync(join(folder, path)));
    if (!found) return !MAY_LACK.some((flag) => entry[flag]) && !(entry.dev && omitsDev);
    // A link that the lockfile does not name is the user's, from `npm link`.
    if (found.isSymbolicLink()) return false;
    if (entry.link) return true;
    const recorded = installed[path]?.integrity;
    if (recorded && entry.integrity && recorded !== entry.integrity) return true;
    // `--package-lock-only` renews npm's own record too, so only the package can tell.
    const version = parseData('json', readIfThere(join(folder, path, 'package.json')))?.version;
    return typeof version === 'string' && !version.includes(entry.version ?? '');
  });
}
