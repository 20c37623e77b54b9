import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Config, configuration } from '#config';
import { holdersOf, isSurelyAlive, send, tryLock } from '#core';
import { Refusal } from '#disk';
import { findLearningPaths, type LearningPaths } from '../record/paths';
import { leaveTrace } from '../record/trace';
import { launch, leaseFile, signFile, touch } from '../record/wake';
import { analyse, endAgents, lockOf } from './analyse';
import type { Analyst } from './model/pass';
import { countLeases, whyPaused } from './schedule';
import { countWaiting } from './store/backlog';
import { progressOf, withState } from './store/state';

const TICK_MS = 250;
const PULSE_MS = 5000;
const PATIENCE_MS = 15_000;

/** The observer's process. It ends when no session holds a lease and nothing is due. A fault leaves a trace. */
export async function serve(
  paths: LearningPaths,
  analystOf: (config: Config) => Analyst | undefined,
  signal: AbortSignal,
): Promise<void> {
  const lock = await claim(paths);
  if (!lock) return;
  const beat = () => touch(paths, signFile(paths, 'pulse'), String(process.pid));
  const pulse = setInterval(() => existsSync(lockOf(paths, 'server')) && beat(), PULSE_MS);
  try {
    beat();
    await loop(paths, analystOf, signal);
    rmSync(signFile(paths, 'pulse'), { force: true });
  } catch (error) {
    // The pulse stays, so that hooks do not start one after another into the same fault.
    if (!signal.aborted) leaveTrace(paths, 'observer', error);
  } finally {
    clearInterval(pulse);
    lock.release();
  }
}

export function observerPid(paths: LearningPaths): number | undefined {
  return holdersOf(lockOf(paths, 'server'))[0]?.owner.pid;
}

/** It takes a lease, as a session does. */
export async function startObserver(paths: LearningPaths): Promise<{ pid: number; started: boolean }> {
  for (const file of [leaseFile(paths, 'start'), signFile(paths, 'presence'), signFile(paths, 'wake')])
    touch(paths, file);
  const started = observerPid(paths) === undefined;
  if (started) launch(paths);
  const pid = await eventually(() => observerPid(paths));
  if (pid === undefined) throw new Refusal('The observer did not start. "knack doctor" may say why.');
  return { pid, started };
}

/** Gives the process that it stopped, if there was one. */
export async function stopObserver(paths: LearningPaths): Promise<number | undefined> {
  for (const sign of ['leases', 'wake'] as const)
    rmSync(signFile(paths, sign), { force: true, recursive: true });
  const owner = holdersOf(lockOf(paths, 'server'))[0]?.owner;
  if (owner) {
    const gone = () => eventually(() => observerPid(paths) !== owner.pid || undefined);
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      if (!isSurelyAlive(owner)) break;
      send(owner.pid, signal);
      await gone();
    }
    // One that we may not signal leaves by itself, now that it has no lease.
    if (!(await gone()))
      throw new Refusal(
        `The observer, process ${owner.pid} on ${owner.host}, cannot be ended from here. It leaves when its analysis is done.`,
      );
  }
  rmSync(signFile(paths, 'pulse'), { force: true });
  const lock = existsSync(lockOf(paths, 'analysis')) && tryLock(lockOf(paths, 'analysis'));
  if (lock) await endAgents(paths).finally(() => lock.release());
  return owner?.pid;
}

async function loop(
  paths: LearningPaths,
  analystOf: (config: Config) => Analyst | undefined,
  signal: AbortSignal,
) {
  const { readConfig, milliseconds } = configuration();
  const wake = signFile(paths, 'wake');
  let looked = Date.now();
  let analysed = withState(paths, (db) => progressOf(db).lastAnalysis ?? 0);
  // The configuration is read each time, so a change to it needs no restart.
  for (
    ;
    !signal.aborted && existsSync(lockOf(paths, 'server')) && findLearningPaths(paths);
    await sleep(TICK_MS)
  ) {
    const config = readConfig(paths.workspace);
    const { observer: settings } = config;
    if (!settings.enabled && !existsSync(leaseFile(paths, 'start'))) return;
    const isLeased = countLeases(paths, settings) > 0;
    const isDue = existsSync(wake) || Date.now() - looked >= milliseconds(settings.interval);
    if (!isDue || whyPaused(paths, settings)) {
      if (isLeased) continue;
      return;
    }
    if (Date.now() - analysed < milliseconds(settings.cooldown)) continue;
    // However many wake-ups come from here on, they make this one file again, and so one more analysis.
    rmSync(wake, { force: true });
    looked = Date.now();
    const analyst = analystOf(config);
    const waiting = withState(paths, (db) =>
      Math.max(
        ...(analyst ? (['miner', 'model'] as const) : (['miner'] as const)).map((pass) =>
          countWaiting(paths, db, pass, settings.minBatch),
        ),
      ),
    );
    if (waiting < settings.minBatch) continue;
    await analyse(paths, { analyst, signal, mayGoOn: () => !whyPaused(paths, settings) });
    rmSync(join(paths.folder, 'traces/observer'), { force: true });
    analysed = Date.now();
  }
}

/** Two that claim at once may both step back, so each tries again until one holds it. */
async function claim(paths: LearningPaths) {
  for (let tries = 0; tries < 5; tries++, await sleep(Math.random() * 100)) {
    const lock = tryLock(lockOf(paths, 'server'));
    if (lock) return lock;
  }
  return undefined;
}

async function eventually<T>(look: () => T | undefined): Promise<T | undefined> {
  for (const deadline = Date.now() + PATIENCE_MS; look() === undefined && Date.now() < deadline;)
    await sleep(25);
  return look();
}
