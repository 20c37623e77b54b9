import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from './errors';
import { checkVersion, replaceFile } from './files';
import { treeFolder } from './state-layout';

const VERSION = 1;
const LONGEST_LIST = 1000;

/** The few facts about a working tree that outlive its runs. */
export interface CacheState {
  /** Keys of a tree and the checks that passed on it, in place. */
  verified: string[];
  /** Per target, the key of the tree that it last produced. */
  produced: Record<string, string>;
  /** Ids of patches that must not come back from a cache. */
  rejected: string[];
  /** Values of the variables that move a target to a fresh cache key. */
  salts: Record<string, { value: string; until: number }>;
  /** Per workflow and task, the latest wall times in milliseconds. */
  durations: Record<string, Record<string, number[]>>;
}

interface Where {
  stateDir: string;
  root: string;
}

export function readCacheState(where: Where): CacheState {
  const text = unlessMissing(() => readFileSync(fileOf(where), 'utf8'));
  const { version = VERSION, ...stored } = JSON.parse(text ?? '{}') as Partial<CacheState> & {
    version?: number;
  };
  checkVersion(version, VERSION, fileOf(where));
  return { verified: [], produced: {}, rejected: [], salts: {}, durations: {}, ...stored };
}

export function updateCacheState(where: Where, change: (memory: CacheState) => void): void {
  const memory = readCacheState(where);
  change(memory);
  memory.verified = memory.verified.slice(-LONGEST_LIST);
  memory.rejected = memory.rejected.slice(-LONGEST_LIST);
  memory.salts = Object.fromEntries(
    Object.entries(memory.salts).filter(([, { until }]) => until > Date.now()),
  );
  replaceFile(fileOf(where), JSON.stringify({ version: VERSION, ...memory }));
}

/** The salts in force, as environment variables. */
export function readCacheBusters(where: Where): Record<string, string> {
  const salts = Object.entries(readCacheState(where).salts).filter(([, { until }]) => until > Date.now());
  return Object.fromEntries(salts.map(([name, { value }]) => [name, value]));
}

function fileOf({ stateDir, root }: Where): string {
  return join(treeFolder(stateDir, root), 'memory.json');
}
