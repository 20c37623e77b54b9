import { existsSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { askGit } from './git';

export const CONFIG_FILE = '.knack/config.json';

/** Where things are, seen from one folder. All paths are absolute and real. */
export interface WorkspacePaths {
  /** The working tree that snapshots cover: the top of the git worktree, or else the workspace. */
  root: string;
  /** The nearest folder with an `nx.json` or a `.knack/config.json`, or else the root. */
  workspace: string;
  stateDir: string;
  /** Holds the pooled worktrees. They can be large and can always be rebuilt, so this is a cache folder. */
  pool: string;
}

/** `quick` spares a call of git, and takes a folder that its repository ignores for a part of it. */
export function locate(
  cwd: string,
  env: NodeJS.ProcessEnv = process.env,
  { quick = false } = {},
): WorkspacePaths {
  const folder = realpathSync.native(cwd);
  const repository = findUp(folder, (up) => findGitFolder(up) !== undefined);
  // Seen from the repository an ignored folder has no files, and a rollback there would restore nothing.
  const top = repository && (quick || !isIgnored(repository, folder)) ? repository : undefined;
  const marked = (names: string[]) =>
    findUp(
      folder,
      (up) => (up !== repository || top ? names.some((name) => existsSync(join(up, name))) : false),
      repository,
    );
  const workspace = marked(['nx.json']) ?? marked([CONFIG_FILE]) ?? top ?? marked(['.knack/state']) ?? folder;
  const root = top ?? workspace;
  const stateDir =
    env.KNACK_STATE_DIR || (top ? join(commonFolderOf(top), 'knack') : join(root, '.knack/state'));
  const pool = join(
    env.XDG_CACHE_HOME || join(env.HOME || process.getBuiltinModule('node:os').homedir(), '.cache'),
    'knack/worktrees',
  );
  return { root, workspace, stateDir: realIfThere(resolve(stateDir)), pool };
}

/** Makes a folder of ours inside a working tree, which git and Nx will not see. */
export function makeIgnoredFolder(folder: string, mode?: number): void {
  mkdirSync(dirname(folder), { recursive: true });
  mkdirSync(folder, { recursive: true, mode });
  if (!existsSync(join(folder, '.gitignore'))) writeFileSync(join(folder, '.gitignore'), '*\n');
}

function findUp(start: string, matches: (folder: string) => boolean, last?: string): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (matches(folder)) return folder;
    if (folder === last || folder === dirname(folder)) return undefined;
  }
}

function findGitFolder(top: string): string | undefined {
  const dotGit = join(top, '.git');
  const stat = statSync(dotGit, { throwIfNoEntry: false });
  const linked = stat?.isFile() ? /^gitdir: (.+)$/m.exec(readFileSync(dotGit, 'utf8'))?.[1] : undefined;
  const folder = linked ? resolve(top, linked.trim()) : dotGit;
  return stat && existsSync(join(folder, 'HEAD')) ? folder : undefined;
}

function commonFolderOf(top: string): string {
  const folder = findGitFolder(top) ?? top;
  const pointer = join(folder, 'commondir');
  return existsSync(pointer) ? resolve(folder, readFileSync(pointer, 'utf8').trim()) : folder;
}

function isIgnored(top: string, folder: string): boolean {
  return folder !== top && askGit(top, ['check-ignore', '-q', '--', folder]) !== undefined;
}

function realIfThere(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}
