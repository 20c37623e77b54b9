import { decodeName } from './paths';
import { runSync } from './run-sync';

/** Set when we run inside a git hook. They would point every command at that one repository. */
export const GIT_LOCATION_VARIABLES = [
  'GIT_DIR',
  'GIT_WORK_TREE',
  'GIT_INDEX_FILE',
  'GIT_COMMON_DIR',
  'GIT_OBJECT_DIRECTORY',
  'GIT_PREFIX',
];

const SELECTIONS = {
  tracked: ['--cached'],
  untracked: ['--others', '--exclude-standard'],
  unignored: ['--cached', '--others', '--exclude-standard'],
  /** A folder that is ignored as a whole stands for its files, and ends in a slash. */
  ignored: ['--others', '--ignored', '--exclude-standard', '--directory'],
};

interface GitOptions {
  input?: string | Buffer;
  env?: NodeJS.ProcessEnv;
  timeoutMs?: number;
}

/** Gives what git printed, and throws if it fails. */
export function git(folder: string, args: string[], options?: GitOptions): Buffer {
  const { status, stdout, stderr, error } = spawnGit(folder, args, options);
  if (status === 0) return stdout;
  throw new Error(`git ${args[0]} failed in ${folder}: ${error?.message ?? stderr.toString().trim()}`);
}

/** For questions whose answer may be "there is none". The last newline is left off. */
export function askGit(folder: string, args: string[], options?: GitOptions): string | undefined {
  const { status, stdout } = spawnGit(folder, args, options);
  return status === 0 ? stdout.toString().replace(/\n$/, '') : undefined;
}

/** What a command with `-z` lists. If it fails, that is nothing. */
export function listPaths(folder: string, args: string[], options?: GitOptions): string[] {
  const { status, stdout } = spawnGit(folder, args, options);
  return status === 0 ? decodeName(stdout).split('\0').filter(Boolean) : [];
}

export function listGitFiles(
  folder: string,
  selection: keyof typeof SELECTIONS,
  pathspecs: readonly string[] = [],
): string[] {
  return listPaths(folder, ['ls-files', '-z', ...SELECTIONS[selection], '--', ...pathspecs]);
}

export function spawnGit(cwd: string, args: string[], { input, env: own, timeoutMs }: GitOptions = {}) {
  const env: NodeJS.ProcessEnv = { ...process.env, GIT_OPTIONAL_LOCKS: '0' };
  // The trace tells what a run's tasks did with git, and our own questions are no part of that.
  for (const name of [...GIT_LOCATION_VARIABLES, 'GIT_TRACE2_EVENT']) delete env[name];
  // Neither the user's hooks nor their file monitor run on our behalf.
  const quiet = ['-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null'];
  const options = { cwd, env: { ...env, ...own }, input, timeout: timeoutMs, maxBuffer: Infinity };
  return runSync('git', [...quiet, ...args], options);
}
