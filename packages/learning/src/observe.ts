// `#observe`: all that an ordinary event needs. What a failure or a fix needs loads when there is one.
import { join } from 'node:path';
import { noteDotenv } from '#diagnose';
import { listFolder, type WorkspacePaths } from '#disk';
import type * as Outcomes from './outcomes';
import { IDLE_MARK, isIdle } from './record/idle';
import { record, storable, TROUBLE } from './record/log';
import type { Observation } from './record/observation';
import { findLearningPaths, type LearningPaths } from './record/paths';
import { leaveTrace } from './record/trace';
import { beginSession, countEvents } from './record/wake';

export type { Observation };

export interface ObserveOptions {
  /** False looks no instinct up. */
  recall?: boolean;
  /** Note the tree that the commands passed on, if that takes at most this many milliseconds. A later return to it is then no lesson. */
  noteGreen?: number;
}

/**
 * Records events of one moment, and gives for each what is known of its failure, as text to show. It never
 * throws: a fault leaves a trace for `knack doctor`.
 */
export function observe(
  place: WorkspacePaths,
  events: readonly Observation[],
  options: ObserveOptions = {},
): (string | undefined)[] {
  const [first] = events;
  if (!first) return [];
  return guarded(place, first.source, (paths) => observeIn(paths, events, options)) ?? [];
}

/** As `observe`, for work that is `guarded` already. */
export function observeIn(
  paths: LearningPaths,
  events: readonly Observation[],
  options: ObserveOptions,
): (string | undefined)[] {
  const stored = storable(paths, events);
  if (record(paths, stored) === 'waiting') return [];
  countEvents(paths, events);
  const waiting = listFolder(join(paths.folder, 'open'));
  if (!options.noteGreen && !events.some((seen) => mayMatter(seen, waiting))) return [];
  return outcomes().judgeLive(paths, events, stored, options);
}

/** Notes that an agent's session starts, and gives what it is to be told. */
export function briefing(
  paths: LearningPaths,
  { session, cwd }: Pick<Observation, 'session' | 'cwd'>,
  recall: boolean,
): string | undefined {
  beginSession(paths, session);
  return recall ? outcomes().brief(paths, cwd) : undefined;
}

/** Does something for a host that it must not break, unless learning is off. */
export function guarded<T>(
  place: WorkspacePaths,
  source: string,
  work: (paths: LearningPaths) => T,
): T | undefined {
  try {
    const paths = findLearningPaths(place);
    if (!paths) return undefined;
    noteDotenv(place.workspace);
    return work(paths);
  } catch (error) {
    return void leaveTrace(place, source, error);
  }
}

function mayMatter(
  { kind, command = '', exitCode, output = '', undecided }: Observation,
  waiting: readonly string[],
): boolean {
  if ((kind !== 'command' && kind !== 'task') || undecided) return false;
  if (exitCode) return true;
  if (waiting.length === 0 && exitCode === 0 && !/[|;\n]/.test(command)) return false;
  if (isIdle(command)) return waiting.some((name) => name.includes(IDLE_MARK));
  return waiting.length > 0 || TROUBLE.test(output);
}

function outcomes(): typeof Outcomes {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('./outcomes') as typeof Outcomes;
}
