import { devNull } from 'node:os';
import { unmetered } from '../process/meter';
import { runSync } from '../process/run-sync';

/** Set when we run inside a git hook. They would point every command at that one repository. */
export const GIT_LOCATION_VARIABLES = [
  'GIT_DIR',
  'GIT_WORK_TREE',
  'GIT_INDEX_FILE',
  'GIT_COMMON_DIR',
  'GIT_OBJECT_DIRECTORY',
  'GIT_PREFIX',
];

// Neither the user's hooks nor their file monitor run on our behalf.
const QUIET = ['-c', 'core.fsmonitor=false', '-c', `core.hooksPath=${devNull}`];

export function git(
  folder: string,
  args: string[],
  input?: string | Buffer,
  env?: NodeJS.ProcessEnv,
): Buffer {
  const { status, stdout, stderr, error } = spawnGit(folder, args, input, env);
  if (status === 0) return stdout;
  throw new Error(`git ${args[0]} failed in ${folder}: ${error?.message ?? stderr.toString().trim()}`);
}

/** For questions whose answer may be "there is none". */
export function askGit(folder: string, args: string[]): string | undefined {
  const { status, stdout } = spawnGit(folder, args);
  return status === 0 ? stdout.toString().replace(/\n$/, '') : undefined;
}

export function spawnGit(cwd: string, args: string[], input?: string | Buffer, own?: NodeJS.ProcessEnv) {
  const env: NodeJS.ProcessEnv = { ...process.env, GIT_OPTIONAL_LOCKS: '0' };
  for (const name of GIT_LOCATION_VARIABLES) delete env[name];
  return unmetered(() =>
    runSync('git', [...QUIET, ...args], { cwd, env: { ...env, ...own }, input, maxBuffer: Infinity }),
  );
}
