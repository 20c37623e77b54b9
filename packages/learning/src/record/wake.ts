// How hooks and the observer speak: through small files, so that neither waits for the other or needs it alive.
import { appendFileSync, existsSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, readIfThere, withFolder } from './files';
import type { Home } from './home';
import type { Observation } from './observation';

/** An observer that has not touched its `pulse` for this long is taken for dead. */
const SILENCE_MS = 15_000;

/**
 * - `events` grows by a byte for each event, and becomes `wake` when there are enough.
 * - `pulse` has the process id of the observer.
 * - `presence` is touched when a person acts, and a file in `leases` when its session does.
 */
export type Sign = 'events' | 'wake' | 'pulse' | 'presence' | 'leases';

export function signFile(home: Home, sign: Sign): string {
  return join(home.folder, 'observer', sign);
}

export function touch(home: Home, file: string, text = '.'): void {
  withFolder(home, file, () => writeFileSync(file, text, { mode: 0o600 }));
}

/** `undefined` if there is no such file. */
export function ageOf(file: string): number | undefined {
  const stat = statSync(file, { throwIfNoEntry: false });
  return stat && Date.now() - stat.mtimeMs;
}

export function leaseFile(home: Home, session: string): string {
  return join(signFile(home, 'leases'), session.replace(/[^\w-]/g, '_').slice(0, 100));
}

export function beginSession(home: Home, session: string | undefined): void {
  if (!home.wakeAfter) return;
  if (session) touch(home, leaseFile(home, session));
  touch(home, signFile(home, 'presence'));
}

export function endSession(home: Home, session: string | undefined): void {
  if (session) rmSync(leaseFile(home, session), { force: true });
}

/** Wakes the observer once there are enough, and starts it if it is not there. */
export function countEvents(home: Home, events: readonly Observation[]): void {
  const [first] = events;
  if (!home.wakeAfter || !first) return;
  if (first.kind === 'prompt') beginSession(home, first.session);
  else if (first.session) touch(home, leaseFile(home, first.session));
  const [counter, wake, pulse] = [signFile(home, 'events'), signFile(home, 'wake'), signFile(home, 'pulse')];
  withFolder(home, counter, () => appendFileSync(counter, '.'.repeat(events.length), { mode: 0o600 }));
  const wakes =
    (statSync(counter, { throwIfNoEntry: false })?.size ?? 0) >= home.wakeAfter && moved(counter, wake);
  if (!wakes && !existsSync(wake)) return;
  if ((ageOf(pulse) ?? Infinity) > SILENCE_MS || (wakes && !isThere(Number(readIfThere(pulse)))))
    launch(home);
}

/** Starts an observer that belongs to no terminal and no run. If one is there already, the new one leaves. */
export function launch(home: Home): void {
  const { spawn } = process.getBuiltinModule('node:child_process');
  const { KNACK_OWNERS, KNACK_RUN_ID, ...env } = process.env;
  const child = spawn(process.execPath, [mainScript(), 'observe', 'serve'], {
    cwd: home.workspace,
    env: { ...env, ...(env.KNACK_STATE_DIR && { KNACK_STATE_DIR: home.stateDir }) },
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  });
  // A later event finds the pulse silent, and tries again.
  child.on('error', () => {}).unref();
  touch(home, signFile(home, 'pulse'), String(child.pid));
}

/** This file runs from the hook's bundle as well as from its own place. */
function mainScript(): string {
  let folder = __dirname;
  while (!existsSync(join(folder, 'hook.js')) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, 'dist/packages/cli/src/main.js');
}

/** False if another hook was first. */
function moved(from: string, to: string): boolean {
  try {
    renameSync(from, to);
    return true;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return false;
    throw error;
  }
}

function isThere(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
