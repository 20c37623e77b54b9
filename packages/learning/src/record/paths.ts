import { isAbsolute, join } from 'node:path';
import type * as Store from '#config';
import { CONFIG_FILE, readSaved, type WorkspacePaths } from '#disk';

/** Where a workspace keeps what it has learned. Working trees of one repository share all but `root`. */
export interface LearningPaths extends WorkspacePaths {
  folder: string;
  /** The observer is enabled, and is woken after this many events. */
  wakeAfter?: number;
}

const MIN_BATCH = 20;

interface Switches {
  learning?: unknown;
  observer?: { enabled?: unknown; minBatch?: unknown } | null;
}

/** `undefined` if learning is turned off. */
export function findLearningPaths(place: WorkspacePaths): LearningPaths | undefined {
  const { learning, observer } = switchesIn(join(place.workspace, CONFIG_FILE)) ?? {};
  if (learning === false) return undefined;
  const wakeAfter = observer?.enabled === true ? Number(observer.minBatch) || MIN_BATCH : undefined;
  return { ...learningPathsOf(place), wakeAfter };
}

/** The user's own, for all workspaces. */
export function userFolder({ XDG_DATA_HOME: data, HOME: paths } = process.env): string {
  const shared = () => join(paths || process.getBuiltinModule('node:os').homedir(), '.local/share');
  return join(data && isAbsolute(data) ? data : shared(), 'knack');
}

export function learningPathsOf(place: WorkspacePaths): LearningPaths {
  return { ...place, folder: join(place.stateDir, 'learning') };
}

function switchesIn(file: string): Switches | null {
  // Every hook reads it, and a process's first decoding takes most of a millisecond.
  const text = readSaved(file) ?? '';
  if (!/"learning"|"observer"|\0/.test(text)) return null;
  try {
    return JSON.parse(text) as Switches | null;
  } catch {
    // The parser of files with comments takes longer to load than a hook may take in all.
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const { parseJson, readText } = require('#config') as typeof Store;
    return parseJson(readText(file, CONFIG_FILE), CONFIG_FILE).data as Switches | null;
  }
}
