import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Config, configuration } from '#config';
import { holdersOf, isSurelyAlive, send, tryLock } from '#core';
import { Refusal } from '#disk';
import { leaveTrace } from '../observe';
import { type Home, homeOf } from '../record/home';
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
  home: Home,
  analystOf: (config: Config) => Analyst | undefined,
  signal: AbortSignal,
): Promise<void> {
  const lock = await claim(home);
  if (!lock) return;
  const beat = () => touch(home, signFile(home, 'pulse'), String(process.pid));
  const pulse = setInterval(() => existsSync(lockOf(home, 'server')) && beat(), PULSE_MS);
  try {
    beat();
    await loop(home, analystOf, signal);
    rmSync(signFile(home, 'pulse'), { force: true });
  } catch (error) {
    // The pulse stays, so that hooks do not start one after another into the same fault.
    if (!signal.aborted) leaveTrace(home, 'observer', error);
  } finally {
    clearInterval(pulse);
    lock.release();
  }
}

export function observerPid(home: Home): number | undefined {
  return holdersOf(lockOf(home, 'server'))[0]?.owner.pid;
}

/** It takes a lease, as a session does. */
export async function startObserver(home: Home): Promise<{ pid: number; started: boolean }> {
  for (const file of [leaseFile(home, 'start'), signFile(home, 'presence'), signFile(home, 'wake')])
    touch(home, file);
  const started = observerPid(home) === undefined;
  if (started) launch(home);
  const pid = await eventually(() => observerPid(home));
  if (pid === undefined) throw new Refusal('The observer did not start. "knack doctor" may say why.');
  return { pid, started };
}

/** Gives the process that it stopped, if there was one. */
export async function stopObserver(home: Home): Promise<number | undefined> {
  for (const sign of ['leases', 'wake'] as const)
    rmSync(signFile(home, sign), { force: true, recursive: true });
  const owner = holdersOf(lockOf(home, 'server'))[0]?.owner;
  if (owner) {
    const gone = () => eventually(() => observerPid(home) !== owner.pid || undefined);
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
  rmSync(signFile(home, 'pulse'), { force: true });
  const lock = existsSync(lockOf(home, 'analysis')) && tryLock(lockOf(home, 'analysis'));
  if (lock) await endAgents(home).finally(() => lock.release());
  return owner?.pid;
}

async function loop(home: Home, analystOf: (config: Config) => Analyst | undefined, signal: AbortSignal) {
  const { readConfig, milliseconds } = configuration();
  const wake = signFile(home, 'wake');
  let looked = Date.now();
  let analysed = withState(home, (db) => progressOf(db).lastAnalysis ?? 0);
  // The configuration is read each time, so a change to it needs no restart.
  for (; !signal.aborted && existsSync(lockOf(home, 'server')) && homeOf(home); await sleep(TICK_MS)) {
    const config = readConfig(home.workspace);
    const { observer: settings } = config;
    if (!settings.enabled && !existsSync(leaseFile(home, 'start'))) return;
    const isLeased = countLeases(home, settings) > 0;
    const isDue = existsSync(wake) || Date.now() - looked >= milliseconds(settings.interval);
    if (!isDue || whyPaused(home, settings)) {
      if (isLeased) continue;
      return;
    }
    if (Date.now() - analysed < milliseconds(settings.cooldown)) continue;
    // However many wake-ups come from here on, they make this one file again, and so one more analysis.
    rmSync(wake, { force: true });
    looked = Date.now();
    const analyst = analystOf(config);
    const waiting = withState(home, (db) =>
      Math.max(
        ...(analyst ? (['miner', 'model'] as const) : (['miner'] as const)).map((pass) =>
          countWaiting(home, db, pass, settings.minBatch),
        ),
      ),
    );
    if (waiting < settings.minBatch) continue;
    await analyse(home, { analyst, signal, mayGoOn: () => !whyPaused(home, settings) });
    rmSync(join(home.folder, 'traces/observer'), { force: true });
    analysed = Date.now();
  }
}

/** Two that claim at once may both step back, so each tries again until one holds it. */
async function claim(home: Home) {
  for (let tries = 0; tries < 5; tries++, await sleep(Math.random() * 100)) {
    const lock = tryLock(lockOf(home, 'server'));
    if (lock) return lock;
  }
  return undefined;
}

async function eventually<T>(look: () => T | undefined): Promise<T | undefined> {
  for (const deadline = Date.now() + PATIENCE_MS; look() === undefined && Date.now() < deadline;)
    await sleep(25);
  return look();
}
