// A comparison on disk: a line for its plan, then one for each trial as it ends.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { appendJsonLines, listFolder, readJsonLines } from '#disk';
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

function append(folder: string, record: object): void {
  appendJsonLines(join(folder, FILE), [record], { durable: true });
}

/** A trial whose line was cut short is run again. */
function read(folder: string): Comparison | undefined {
  const [plan, ...trials] = readJsonLines<unknown>(join(folder, FILE), VERSION);
  if (!plan) return undefined;
  const { at, planned } = plan as Comparison;
  return { folder, at, planned, trials: trials as Trial[] };
}
