import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { configuration, type ObserverSettings } from '#config';
import { listFolder } from '#disk';
import type { LearningPaths } from '../record/paths';
import { ageOf, signFile } from '../record/wake';
import type { Progress } from './store/state';

const BREAKER = { faults: 5, firstMs: 15 * 60_000, longestMs: 2 * 3_600_000 };

/** Why nothing may be analysed in the background now, whatever waits. */
export function whyPaused(
  paths: LearningPaths,
  { activeHours, awayAfter }: ObserverSettings,
  now = new Date(),
) {
  if (activeHours && !isWithin(activeHours, now)) return `it is outside the active hours, ${activeHours}`;
  const patience = configuration().milliseconds(awayAfter);
  // A client that tells of no prompts says nothing of who is there.
  const away = ageOf(signFile(paths, 'presence')) ?? 0;
  return patience > 0 && away > patience ? `there has been no prompt for over ${awayAfter}` : undefined;
}

/** Until when the agent is left alone, after too many faults in a row. Each further one doubles the time. */
export function breakerOpenUntil({ faults, lastFault }: Progress, now = Date.now()): number | undefined {
  if (faults < BREAKER.faults || !lastFault) return undefined;
  const until = lastFault.at + Math.min(BREAKER.longestMs, BREAKER.firstMs * 2 ** (faults - BREAKER.faults));
  return until > now ? until : undefined;
}

/** How many sessions keep the observer running. Leases that have expired are cleared on the way. */
export function countLeases(paths: LearningPaths, { lease }: ObserverSettings): number {
  const folder = signFile(paths, 'leases');
  return listFolder(folder).filter((name) => {
    const holds = (ageOf(join(folder, name)) ?? Infinity) <= configuration().milliseconds(lease);
    if (!holds) rmSync(join(folder, name), { force: true });
    return holds;
  }).length;
}

/** The hours may span midnight. The same time twice is the whole day. */
function isWithin(hours: string, now: Date): boolean {
  const [from = 0, to = 0] = hours.split('-').map((time) => {
    const [hour = 0, minute = 0] = time.split(':').map(Number);
    return hour * 60 + minute;
  });
  const minute = now.getHours() * 60 + now.getMinutes();
  return from < to ? from <= minute && minute < to : minute >= from || minute < to;
}
