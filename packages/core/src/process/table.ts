import { readdirSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { hasCode, runSync } from '#disk';

export const HAS_PROC = process.platform === 'linux';

export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** Tells a process from a later one with the same id. */
  start: string;
}

/** Names one process among all that ever ran. */
export interface ProcessIdentity {
  pid: number;
  start?: string;
  host: string;
}

/** A file of `/proc`. Processes come and go, and some are not ours to read. */
export function readProc(path: string): string | undefined {
  try {
    return readFileSync(`/proc/${path}`, 'latin1');
  } catch {
    return undefined;
  }
}

/** The fields of `/proc/<pid>/stat` from the state on. The name before them may hold spaces. */
export function statFields(pid: number | 'self'): string[] | undefined {
  const stat = readProc(`${pid}/stat`);
  return stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
}

/** The live processes, or the one asked for. A zombie is not live. Windows gives none. */
export function listProcesses(only?: number): ProcessInfo[] {
  if (HAS_PROC) {
    const pids = only ? [only] : readdirSync('/proc').map(Number).filter(Number.isInteger);
    return pids.flatMap((pid) => {
      const fields = statFields(pid);
      if (!fields || fields[0] === 'Z') return [];
      return { pid, parent: Number(fields[1]), group: Number(fields[2]), start: `${bootId()}:${fields[19]}` };
    });
  }
  if (process.platform === 'win32') return [];
  const args = ['-o', 'pid=,ppid=,pgid=,stat=,lstart=', ...(only ? ['-p', String(only)] : ['-A'])];
  const { stdout } = runSync('ps', args, { env: { PATH: process.env.PATH, TZ: 'UTC' } });
  return Array.from(
    String(stdout ?? '').matchAll(/^\s*(\d+)\s+(\d+)\s+(\d+)\s+[^Z\s]\S*\s+(.+)$/gm),
    (row) => ({
      pid: Number(row[1]),
      parent: Number(row[2]),
      group: Number(row[3]),
      start: String(row[4]).trim(),
    }),
  );
}

export function identify(pid: number): ProcessIdentity {
  return { pid, start: listProcesses(pid)[0]?.start, host: hostname() };
}

/** `undefined` where we cannot see: the process is on another machine that shares the folder. */
export function isAlive({ pid, start, host }: ProcessIdentity): boolean | undefined {
  // A Mac changes its host name with its network.
  if (host !== hostname() && process.platform !== 'darwin') return undefined;
  return start === undefined ? exists(pid) : listProcesses(pid)[0]?.start === start;
}

/** Ids are used again, and each machine has its own: only a process known by its start time may be sent a signal. */
export function isSurelyAlive(identity: ProcessIdentity): boolean {
  return identity.start !== undefined && isAlive(identity) === true;
}

/** A negative id asks for a process group. */
export function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

let boot: string | undefined;
function bootId(): string {
  return (boot ??= readProc('sys/kernel/random/boot_id')?.slice(0, 8) ?? '');
}
