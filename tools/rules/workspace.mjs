// The scratch repository in which one family is repaired.
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { quietly } from '../scratch.mjs';

const AUTHOR = ['-c', 'user.name=dev', '-c', 'user.email=dev@example.com'];

/** Only PATH is inherited, so that no key, setting or learned rule of the user's reaches a score. */
export function createWorkspace(home) {
  const root = join(home, 'repo');
  const env = {
    PATH: [join(root, 'node_modules/.bin'), process.env.PATH].join(delimiter),
    HOME: home,
    NO_COLOR: '1',
    NX_NO_CLOUD: 'true',
    XDG_CACHE_HOME: join(home, 'cache'),
    XDG_DATA_HOME: join(home, 'data'),
  };
  const workspace = { root, home, env };
  writeInto(root, '.gitignore', 'node_modules\n');
  runGit(workspace, 'init', '--quiet', '--initial-branch=main');
  return workspace;
}

/** Writes `heal.json` with this one task, and makes the script the agent named `key`. */
export function configureRepair({ root }, task, script, ...scriptArgs) {
  const agent = { type: 'command', command: [process.execPath, script, ...scriptArgs] };
  writeInto(root, '.knack/config.json', JSON.stringify({ agents: { key: agent } }));
  writeInto(root, 'heal.json', JSON.stringify({ name: 'heal', tasks: [task] }));
}

export function commit(workspace, subject) {
  runGit(workspace, 'add', '--all');
  runGit(workspace, ...AUTHOR, 'commit', '--quiet', '--message', subject);
}

export function runGit({ root, env }, ...args) {
  quietly(root, env, 'git', ...args);
}

export function writeInto(root, path, text, options) {
  const file = join(root, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, options);
}
