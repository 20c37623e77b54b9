import { join } from 'node:path';
import { endProcesses, waitForLock } from '#core';
import { sha256 } from '#disk';
import { replayEvents } from '../pair/past';
import { makeFolder } from '../record/files';
import type { LearningPaths } from '../record/paths';
import { drainSpool } from '../record/log';
import { register } from '../record/workspaces';
import { forgetOld } from '../retention/forget';
import { mine } from './mine/pass';
import { type Analyst, ModelPass, type ModelReport } from './model/pass';
import { breakerOpenUntil } from './schedule';
import { archive } from './store/backlog';
import { publish } from './store/habits';
import { noteProgress, openState, progressOf } from './store/state';

interface AnalysisOptions {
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
export async function analyse(paths: LearningPaths, options: AnalysisOptions): Promise<Analysis> {
  const { analyst, signal, mayGoOn } = options;
  makeFolder(paths, paths.folder);
  const lock = await waitForLock(lockOf(paths, 'analysis'), signal, () => options.onWait?.());
  let db;
  try {
    lock.name('analysis');
    await endAgents(paths);
    register(paths);
    drainSpool(paths, (waiting) => replayEvents(paths, waiting));
    const state = (db = openState(paths));
    let mined = await mine(paths, state, signal);
    const instincts = publish(paths, state);
    const pass = analyst && new ModelPass(paths, state, analyst, signal);
    if (options.replay) await pass?.replay();
    else await pass?.drain(() => !mayGoOn || (mayGoOn() && !breakerOpenUntil(progressOf(state))));
    if (pass) mined += await mine(paths, state, signal);
    instincts.push(...publish(paths, state));
    noteProgress(state, { lastAnalysis: Date.now() });
    if (!signal.aborted) await archive(paths, state, pass ? ['miner', 'model'] : ['miner']);
    return { mined, model: pass?.report, instincts: [...new Set(instincts)], warning: forgetOld(paths) };
  } finally {
    db?.close();
    lock.release();
  }
}

export function lockOf(paths: LearningPaths, name: 'analysis' | 'server'): string {
  return join(paths.folder, 'observer', name);
}

/** What marks the processes of this repository's observer agent. */
export function ownerOf({ folder }: LearningPaths): string {
  return `observer-${sha256(folder).slice(0, 16)}`;
}

/** Ends what an observer that was killed left running. Call it only with the lock on analysis. */
export async function endAgents(paths: LearningPaths): Promise<void> {
  await endProcesses({ groups: [], owner: ownerOf(paths) });
}
