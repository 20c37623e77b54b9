import { join } from 'node:path';
import { endProcesses, waitForLock } from '#core';
import { sha256 } from '#disk';
import { replayEvents } from '../pair/past';
import { makeFolder } from '../record/files';
import type { Home } from '../record/home';
import { drainSpool } from '../record/log';
import { register } from '../record/workspaces';
import { forgetOld } from '../retention/forget';
import { mine } from './mine/pass';
import { type Analyst, ModelPass, type ModelReport } from './model/pass';
import { breakerOpenUntil } from './schedule';
import { archive } from './store/backlog';
import { publish } from './store/habits';
import { noteProgress, openState, progressOf } from './store/state';

export interface AnalysisOptions {
  analyst?: Analyst;
  signal: AbortSignal;
  /** Retry what was set aside, and send the agent nothing else. */
  replay?: boolean;
  /** Set in the background, where the circuit breaker holds too. */
  mayGoOn?(): boolean;
  onWait?(): void;
}

export interface Analysis {
  mined: number;
  model?: ModelReport;
  /** The ids of those that are new or have more evidence. */
  instincts: string[];
  warning?: string;
}

/** One at a time in a repository: it waits for any other. Killed at any point, it loses and repeats nothing. */
export async function analyse(home: Home, options: AnalysisOptions): Promise<Analysis> {
  const { analyst, signal, mayGoOn } = options;
  makeFolder(home, home.folder);
  const lock = await waitForLock(lockOf(home, 'analysis'), signal, () => options.onWait?.());
  let db;
  try {
    lock.name('analysis');
    await endAgents(home);
    register(home);
    drainSpool(home, (waiting) => replayEvents(home, waiting));
    const state = (db = openState(home));
    let mined = await mine(home, state, signal);
    const instincts = publish(home, state);
    const pass = analyst && new ModelPass(home, state, analyst, signal);
    if (options.replay) await pass?.replay();
    else await pass?.drain(() => !mayGoOn || (mayGoOn() && !breakerOpenUntil(progressOf(state))));
    if (pass) mined += await mine(home, state, signal);
    instincts.push(...publish(home, state));
    noteProgress(state, { lastAnalysis: Date.now() });
    if (!signal.aborted) await archive(home, state, pass ? ['miner', 'model'] : ['miner']);
    return { mined, model: pass?.report, instincts: [...new Set(instincts)], warning: forgetOld(home) };
  } finally {
    db?.close();
    lock.release();
  }
}

export function lockOf(home: Home, name: 'analysis' | 'server'): string {
  return join(home.folder, 'observer', name);
}

/** What marks the processes of this repository's observer agent. */
export function ownerOf({ folder }: Home): string {
  return `observer-${sha256(folder).slice(0, 16)}`;
}

/** Ends what an observer that was killed left running. Call it only with the lock on analysis. */
export async function endAgents(home: Home): Promise<void> {
  await endProcesses({ groups: [], owner: ownerOf(home) });
}
