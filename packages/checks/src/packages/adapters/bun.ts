import type { Adapter } from './adapter';
import { readBunLock } from './bun-lock';
import { isNewerThanState, readWorkspaces } from './formats';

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
  readLock: readBunLock,
  isBehind: isNewerThanState,
  probe: {
    parent: 'node_modules/.cache',
    listSettings: (read) => Object.fromEntries(SETTINGS.map((path) => [path, read(path)])),
    flags: ['--omit=peer'],
  },
  scripts: { blocked: { args: ['pm', 'untrusted'], name: /node_modules\/((?:@[^/\s]+\/)?[^/\s]+) @/g } },
};
