import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type * as Yaml from 'yaml';
import { readIfThere } from '#disk';
import type { Adapter, Installation } from './adapter';
import { type Data, parseData, readData, splitId, toData, toStrings } from './formats';

const SETTINGS = 'pnpm-workspace.yaml';
const INSTALLED_LOCK = 'node_modules/.pnpm/lock.yaml';
/** With no terminal to ask on, it would stop where it has to build `node_modules` anew. */
const UNASKED = '--config.confirm-modules-purge=false';
/** Otherwise it takes a release that is too young, and writes an exception for it in the settings. */
const STRICT_AGE = '--config.minimum-release-age-strict=true';
const OF_WORKSPACE =
  /^(packages|overrides|catalogs?|patchedDependencies|pnpmfile|(lockfile|modules|virtualStore)Dir)$/;

export const pnpm: Adapter = {
  program: 'pnpm',
  lockfiles: ['pnpm-lock.yaml'],
  state: ['node_modules/.modules.yaml', INSTALLED_LOCK],
  frozen: ['--frozen-lockfile', UNASKED],
  updating: ['--no-frozen-lockfile', UNASKED, STRICT_AGE],
  withoutScripts: ['--ignore-scripts'],
  trusts: [INSTALLED_LOCK, 'node_modules/.pnpm-workspace-state-v1.json'],
  listMemberGlobs: (read, folder) => (folder ? [] : toStrings(readData(read, SETTINGS).packages)),
  readLock(text) {
    const lock = parseLock(text);
    return (
      lock && {
        find({ folder }, key) {
          const importer = toData(toData(lock.importers ?? { '.': lock })[folder || '.']);
          const entry = ['dependencies', 'devDependencies', 'optionalDependencies']
            .map((field) => toData(importer[field])[key])
            .find(Boolean);
          // An alias has its package's name first, and the peers follow the version.
          const id = String(toData(entry).version ?? entry).replace(/\(.*|(?<=^\d[^_]*)_.*/, '');
          return entry === undefined ? undefined : id.split(/[@/]/).at(-1);
        },
        listVersions: (name) =>
          Object.keys(toData(lock.packages))
            .map((id) => splitId(id.replace(/^\/|\(.*/g, '')))
            .flatMap((found) => (found.name === name ? found.version : [])),
      }
    );
  },
  isBehind,
  probe: {
    parent: 'node_modules/.cache',
    listSettings(read) {
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- every Nx command loads this package
      const { parse } = require('yaml') as typeof Yaml;
      const settings = Object.entries(toData(parse(read(SETTINGS) ?? '')));
      const kept = Object.fromEntries(settings.filter(([key]) => !OF_WORKSPACE.test(key)));
      return { '.npmrc': read('.npmrc'), [SETTINGS]: JSON.stringify({ ...kept, packages: ['.'] }) };
    },
    flags: [
      '--config.virtual-store-dir=node_modules/.pnpm',
      '--config.auto-install-peers=false',
      '--config.strict-peer-dependencies=false',
    ],
  },
  scripts: { off: ['ignore-scripts', 'true'], blocked: { args: ['ignored-builds'], name: /^ {2}(\S+)/gm } },
};

/** A first document may lock pnpm itself. */
function parseLock(text: string | undefined): Data | undefined {
  return parseData('yaml', text?.split(/^---\r?$/m).at(-1));
}

function isBehind({ folder, lockfile }: Installation): boolean {
  const texts = [lockfile, join(folder, INSTALLED_LOCK)].map((file) => readIfThere(file));
  if (texts[0] === texts[1]) return false;
  const [wanted, installed] = texts.map(parseLock);
  if (!wanted || !installed) return false;
  // A filtered install has fewer packages than the lockfile, and no other ones.
  const hasOther = Object.keys(toData(installed.packages)).some((id) => !toData(wanted.packages)[id]);
  const differs = ([path, importer]: [string, unknown]) =>
    !isDeepStrictEqual(importer, toData(installed.importers)[path] ?? {});
  return hasOther || Object.entries(toData(wanted.importers)).some(differs);
}
