// A comparison on disk: a line for its plan, then one for each trial as it ends.
import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkVersion, listFolder, unlessMissing } from '#disk';
import type { Attempt } from './trial';

const VERSION = 1;
const FILE = 'trials.jsonl';

/** A `learn` trial only teaches, and counts in no figure. */
export type Arm = 'without' | 'with' | 'learn';

export interface Trial extends Attempt {
  agent: string;
  arm: Arm;
  scenario: string;
  repeat: number;
}

export interface Comparison {
  folder: string;
  at: number;
  /** How many trials it has when it is whole. */
  planned: number;
  trials: Trial[];
}

export function comparisonsFolder(stateDir: string): string {
  return join(stateDir, 'comparisons');
}

/** Goes on with the latest comparison that has this key, if that was cut off. */
export function openComparison(stateDir: string, key: string, planned: number, fresh = false): Comparison {
  const last = foldersOf(stateDir).findLast((folder) => folder.endsWith(key));
  const earlier = last && !fresh ? read(last) : undefined;
  if (earlier && earlier.trials.length < earlier.planned) return earlier;
  const at = Date.now();
  const folder = join(comparisonsFolder(stateDir), `${at}-${key}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  append(folder, { version: VERSION, at, planned });
  return { folder, at, planned, trials: [] };
}

export function addTrial(comparison: Comparison, trial: Trial): void {
  append(comparison.folder, trial);
  comparison.trials.push(trial);
}

export function latestComparison(stateDir: string): Comparison | undefined {
  return foldersOf(stateDir)
    .map(read)
    .findLast((one) => one && one.trials.length === one.planned);
}

function foldersOf(stateDir: string): string[] {
  const top = comparisonsFolder(stateDir);
  return listFolder(top)
    .filter((name) => /^\d+-/.test(name))
    .sort()
    .map((name) => join(top, name));
}

/** The line break comes first, so that a line which was cut short spoils no other. */
function append(folder: string, record: object): void {
  appendFileSync(join(folder, FILE), `\n${JSON.stringify(record)}`, { mode: 0o600, flush: true });
}

function read(folder: string): Comparison | undefined {
  const lines = unlessMissing(() => readFileSync(join(folder, FILE), 'utf8'))?.split('\n') ?? [];
  const [plan, ...trials] = lines.flatMap((line) => {
    try {
      return [JSON.parse(line) as unknown];
    } catch {
      // It was cut short, so its trial is run again.
      return [];
    }
  });
  if (!plan) return undefined;
  const { version, at, planned } = plan as Comparison & { version: number };
  checkVersion(version, VERSION, join(folder, FILE));
  return { folder, at, planned, trials: trials as Trial[] };
}
