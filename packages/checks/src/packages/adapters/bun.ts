import type { Adapter } from './adapter';
import { isNewerThanState, parseData, readWorkspaces, splitId, toData, toStrings } from './formats';

/** Its settings may name variables of the `.env` files. */
const SETTINGS = ['bunfig.toml', '.npmrc', '.env', '.env.local'];

export const bun: Adapter = {
  program: 'bun',
  lockfiles: ['bun.lock', 'bun.lockb'],
  state: ['node_modules'],
  frozen: ['--no-save'],
  updating: [],
  withoutScripts: ['--ignore-scripts'],
  listMemberGlobs: (read, folder) => (folder ? [] : readWorkspaces(read, folder)),
  readLock(text) {
    // `bun.lockb` is no text.
    const packages = text.includes('\0') ? undefined : parseData('jsonc', text)?.packages;
    if (!packages) return undefined;
    const ids = new Map(
      Object.entries(toData(packages)).map(([place, entry]) => [place, splitId(toStrings(entry)[0] ?? '')]),
    );
    return {
      find: ({ folder, name }, key) =>
        ((folder ? ids.get(`${name}/${key}`) : undefined) ?? ids.get(key))?.version,
      listVersions: (name) => [...ids.values()].flatMap((id) => (id.name === name ? id.version : [])),
    };
  },
  isBehind: isNewerThanState,
  probe: {
    parent: 'node_modules/.cache',
    listSettings: (read) => Object.fromEntries(SETTINGS.map((path) => [path, read(path)])),
    flags: ['--omit=peer'],
  },
  scripts: { blocked: { args: ['pm', 'untrusted'], name: /node_modules\/((?:@[^/\s]+\/)?[^/\s]+) @/g } },
};
