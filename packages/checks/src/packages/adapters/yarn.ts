// Yarn 1 and the later Yarns share a name and the shape of a lockfile. Both find the workspace's settings from any folder in it.
import { join } from 'node:path';
import { readIfFile } from '#disk';
import type { Adapter, Installation, Lock } from './adapter';
import { isNewerThanState, parseData, readWorkspaces, splitId, toData } from './formats';

/** How the map of Plug'n'Play names a dependency from a registry. */
const MAPPED = /\["([^"]+)", "(?:virtual:\w+#)?npm:(\d[^":]*)/g;

export const yarn: Adapter = {
  program: 'yarn',
  lockfiles: ['yarn.lock'],
  state: ['.yarn/install-state.gz'],
  frozen: ['--immutable'],
  updating: ['--no-immutable'],
  withoutScripts: ['--mode=skip-build'],
  alsoWrites: ['.pnp.cjs', '.pnp.loader.mjs', '.pnp.data.json', '.yarn/cache', '.yarn/install-state.gz'],
  // A member may have members.
  listMemberGlobs: readWorkspaces,
  readLock,
  isBehind: (installation) => isNewerThanState(installation) || mapsOtherPackages(installation),
  probe: {
    parent: '.yarn',
    listSettings: (read) => ({ 'yarn.lock': '', '.env.yarn': read('.env.yarn') }),
    env: {
      YARN_NODE_LINKER: 'node-modules',
      // It empties a project's cache of all that the project does not use.
      YARN_ENABLE_GLOBAL_CACHE: 'true',
      YARN_ENABLE_IMMUTABLE_CACHE: 'false',
      YARN_INSTALL_STATE_PATH: '.yarn/install-state.gz',
    },
  },
  scripts: { off: ['enableScripts', 'false'] },
};

export const yarnClassic: Adapter = {
  program: 'yarn',
  lockfiles: ['yarn.lock'],
  state: ['node_modules/.yarn-integrity'],
  frozen: ['--pure-lockfile', '--non-interactive'],
  updating: ['--non-interactive'],
  withoutScripts: ['--ignore-scripts'],
  trusts: ['node_modules/.yarn-integrity'],
  listMemberGlobs: (read, folder) => (folder ? [] : readWorkspaces(read, folder)),
  readLock,
  isBehind: isNewerThanState,
  probe: {
    parent: 'node_modules/.cache',
    listSettings: () => ({ '.yarnrc': 'yarn-offline-mirror false\nyarn-offline-mirror-pruning false\n' }),
    flags: ['--modules-folder', 'node_modules'],
  },
  scripts: { off: ['ignore-scripts', 'true'] },
};

/** Any `yarn run` renews the state after a pull, and leaves the map as it is. */
function mapsOtherPackages({ folder }: Installation): boolean {
  const read = (path: string) => readIfFile(join(folder, path));
  const map = read('.pnp.data.json') ?? read('.pnp.cjs');
  if (map === undefined) return false;
  const resolutions = read('yarn.lock')?.matchAll(/^ {2}resolution: "(.+?@npm:[^":]+)/gm) ?? [];
  const locked = new Set([...resolutions].map(([, id]) => id));
  return [...map.matchAll(MAPPED)].some(([, name, version]) => !locked.has(`${name}@npm:${version}`));
}

/** An entry stands under each of the requests that it meets. */
function readLock(text: string): Lock | undefined {
  const lock = parseData('yaml', text);
  if (!lock) return undefined;
  const entries = Object.entries(lock).flatMap(([requests, entry]) =>
    requests.split(', ').map((request) => [request, String(toData(entry).version)] as const),
  );
  const versions = new Map(entries);
  const findVersion = (key: string, spec: string) =>
    versions.get(`${key}@${spec}`) ?? versions.get(`${key}@npm:${spec}`);
  return {
    find: (_, key, spec) => findVersion(key, spec),
    resolve(_, key, spec) {
      const version = findVersion(key, spec);
      return version === undefined ? undefined : { place: [], version };
    },
    listVersions: (name) =>
      entries.flatMap(([request, version]) =>
        splitId(request).name === name || request.includes(`@npm:${name}@`) ? version : [],
      ),
  };
}
