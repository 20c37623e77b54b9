// How hooks and the observer speak: through small files, so that neither waits for the other or needs it alive.
import { appendFileSync, existsSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, readIfThere } from '#disk';
import { withFolder } from './files';
import type { Observation } from './observation';
import type { LearningPaths } from './paths';

/** An observer that has not touched its `pulse` for this long is taken for dead. */
const SILENCE_MS = 15_000;

/**
 * - `events` grows by a byte for each event, and becomes `wake` when there are enough.
 * - `pulse` has the process id of the observer.
 * - `presence` is touched when a person acts, and a file in `leases` when its session does.
 */
type Sign = 'events' | 'wake' | 'pulse' | 'presence' | 'leases';

export function signFile(paths: LearningPaths, sign: Sign): string {
  return join(paths.folder, 'observer', sign);
}

export function touch(paths: LearningPaths, file: string, text = '.'): void {
  withFolder(paths, file, () => writeFileSync(file, text, { mode: 0o600 }));
}

/** `undefined` if there is no such file. */
export function ageOf(file: string): number | undefined {
  const stat = statSync(file, { throwIfNoEntry: false });
  return stat && Date.now() - stat.mtimeMs;
}

export function leaseFile(paths: LearningPaths, session: string): string {
  return join(signFile(paths, 'leases'), session.replace(/[^\w-]/g, '_').slice(0, 100));
}

export function beginSession(paths: LearningPaths, session: string | undefined): void {
  if (!paths.wakeAfter) return;
  if (session) touch(paths, leaseFile(paths, session));
  touch(paths, signFile(paths, 'presence'));
}

export function endSession(paths: LearningPaths, session: string | undefined): void {
  if (session) rmSync(leaseFile(paths, session), { force: true });
}

/** Wakes the observer once there are enough, and starts it if it is not there. */
export function countEvents(paths: LearningPaths, events: readonly Observation[]): void {
  const [first] = events;
  if (!paths.wakeAfter || !first) return;
  if (first.kind === 'prompt') beginSession(paths, first.session);
  else if (first.session) touch(paths, leaseFile(paths, first.session));
  const [counter, wake, pulse] = [
    signFile(paths, 'events'),
    signFile(paths, 'wake'),
    signFile(paths, 'pulse'),
  ];
  withFolder(paths, counter, () => appendFileSync(counter, '.'.repeat(events.length), { mode: 0o600 }));
  const wakes =
    (statSync(counter, { throwIfNoEntry: false })?.size ?? 0) >= paths.wakeAfter && moved(counter, wake);
  if (!wakes && !existsSync(wake)) return;
  if ((ageOf(pulse) ?? Infinity) > SILENCE_MS || (wakes && !isThere(Number(readIfThere(pulse)))))
    launch(paths);
}

/** Starts an observer that belongs to no terminal and no run. If one is there already, the new one leaves. */
export function launch(paths: LearningPaths): void {
  const { spawn } = process.getBuiltinModule('node:child_process');
  const { KNACK_OWNERS, KNACK_RUN_ID, ...env } = process.env;
  const child = spawn(process.execPath, [mainScript(), 'observe', 'serve'], {
    cwd: paths.workspace,
    env: { ...env, ...(env.KNACK_STATE_DIR && { KNACK_STATE_DIR: paths.stateDir }) },
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  });
  // A later event finds the pulse silent, and tries again.
  child.on('error', () => {}).unref();
  touch(paths, signFile(paths, 'pulse'), String(child.pid));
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
