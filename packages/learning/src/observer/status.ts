import { existsSync } from 'node:fs';
import type { ObserverSettings } from '#config';
import { holdersOf } from '#core';
import type { LearningPaths } from '../record/paths';
import { lockOf } from './analyse';
import { breakerOpenUntil, countLeases, whyPaused } from './schedule';
import { observerPid } from './serve';
import { countWaiting } from './store/backlog';
import { progressOf, withState } from './store/state';

interface ObserverStatus {
  enabled: boolean;
  running: boolean;
  pid?: number;
  analysing: boolean;
  sessions: number;
  paused?: string;
  lastAnalysis?: string;
  miner: { analysed: number; waiting: number };
  model?: {
    agent: string;
    analysed: number;
    waiting: number;
    setAside: number;
    whySetAside?: string;
    lastFault?: string;
    breakerOpenUntil?: string;
  };
}

export function observerStatus(paths: LearningPaths, settings: ObserverSettings): ObserverStatus {
  const { enabled, agent } = settings;
  const pid = observerPid(paths);
  const status = {
    enabled,
    running: pid !== undefined,
    pid,
    analysing: holdersOf(lockOf(paths, 'analysis')).length > 0,
    sessions: countLeases(paths, settings),
    paused: whyPaused(paths, settings),
  };
  const none = { analysed: 0, waiting: 0 };
  if (!existsSync(paths.folder))
    return { ...status, miner: none, ...(agent && { model: { agent, ...none, setAside: 0 } }) };
  const timeOf = (at?: number) => (at ? new Date(at).toISOString() : undefined);
  return withState(paths, (db) => {
    const progress = progressOf(db);
    const [aside] = db.all<{ count: number; why: string | null }>('SELECT count(*) AS count, why FROM aside');
    const model = agent && {
      agent,
      analysed: progress.model,
      waiting: countWaiting(paths, db, 'model'),
      setAside: aside?.count ?? 0,
      whySetAside: aside?.why ?? undefined,
      lastFault: progress.lastFault?.message,
      breakerOpenUntil: timeOf(breakerOpenUntil(progress)),
    };
    return {
      ...status,
      lastAnalysis: timeOf(progress.lastAnalysis),
      miner: { analysed: progress.miner, waiting: countWaiting(paths, db, 'miner') },
      ...(model && { model }),
    };
  });
}

export function describeObserver(status: ObserverStatus): string[] {
  const { enabled, pid, analysing, sessions, paused, lastAnalysis, miner, model } = status;
  const idle = enabled ? 'not running; hooks will start it' : 'not running, and not enabled';
  return [
    `${pid ? `running as process ${pid}, with ${sessions} leases` : idle}${analysing ? '; analysing now' : ''}`,
    paused && (enabled || pid) && `paused: ${paused}`,
    lastAnalysis && `last analysis: ${lastAnalysis}`,
    `miner: ${miner.analysed} analysed, ${miner.waiting} waiting`,
    model && `agent ${model.agent}: ${model.analysed} analysed, ${model.waiting} waiting`,
    model?.lastFault && `its last try failed: ${model.lastFault}`,
    model?.breakerOpenUntil && `it has failed too often, and is left alone until ${model.breakerOpenUntil}`,
    model?.setAside &&
      `${model.setAside} set aside (${model.whySetAside}). Retry with: knack observe --replay`,
  ].filter((line) => typeof line === 'string' && line !== '') as string[];
}
