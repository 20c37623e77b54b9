import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, runSync } from '#disk';
import { HAS_PROC, listProcesses, type ProcessInfo, readProc } from './table';

/** Every command's environment lists its owners here, which finds even a child that left its process group. */
export const OWNERS = 'KNACK_OWNERS';

/** Nx kills an executor five seconds after Ctrl-C, and the restore needs some of them. */
const GRACE_MS = 2000;
const KILL_WAIT_MS = 5000;

interface Victims {
  groups: readonly number[];
  /** An entry of `KNACK_OWNERS` starts with this. */
  owner?: string;
}

/** TERM, a grace period, then KILL. Resolves when they and all their descendants are gone. */
export async function endProcesses(victims: Victims): Promise<number> {
  if (process.platform === 'win32') {
    for (const pid of victims.groups) runSync('taskkill', ['/pid', String(pid), '/t', '/f']);
    return victims.groups.length;
  }
  const seen = new Map<number, string>();
  const startedAt = Date.now();
  for (let pause = 2; ; pause = Math.min(pause * 2, 50)) {
    const waited = Date.now() - startedAt;
    const live = findVictims(victims, seen);
    if (live.length === 0) return seen.size;
    if (waited > GRACE_MS + KILL_WAIT_MS) {
      throw new Error(`Process ${live.map(({ pid }) => pid).join(', ')} could not be ended.`);
    }
    // What starts during the grace period is a handler cleaning up, and is left to finish.
    const signal = waited > GRACE_MS ? 'SIGKILL' : seen.size === 0 ? 'SIGTERM' : undefined;
    for (const { pid, start } of live) {
      seen.set(pid, start);
      if (signal) send(pid, signal);
    }
    await sleep(pause);
  }
}

function findVictims({ groups, owner }: Victims, seen: ReadonlyMap<number, string>): ProcessInfo[] {
  const all = listProcesses();
  const byPid = new Map(all.map((info) => [info.pid, info]));
  const lineage = (info: ProcessInfo | undefined): ProcessInfo[] =>
    info ? [info, ...(info.parent === info.pid ? [] : lineage(byPid.get(info.parent)))] : [];
  const ourselves = new Set(lineage(byPid.get(process.pid)));
  const marked = new Set(
    all.filter(
      (info) =>
        !ourselves.has(info) &&
        (groups.includes(info.group) ||
          seen.get(info.pid) === info.start ||
          (owner && isOwned(info.pid, owner))),
    ),
  );
  return all.filter((info) => lineage(info).some((ancestor) => marked.has(ancestor)));
}

function isOwned(pid: number, owner: string): boolean {
  const variables = HAS_PROC ? readProc(`${pid}/environ`)?.split('\0') : undefined;
  const owners = variables?.find((entry) => entry.startsWith(`${OWNERS}=`))?.slice(OWNERS.length + 1);
  return owners?.split(',').some((entry) => entry.startsWith(owner)) ?? false;
}

export function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (!hasCode(error, 'ESRCH', 'EPERM')) throw error;
  }
}
