import { join } from 'node:path';
import { readIfThere, replaceFile } from './files';
import { treeFolder } from './state-layout';
import { checkVersion } from './versions';

const VERSION = 1;
const LONGEST_LIST = 1000;

/** The few facts about a working tree that outlive its runs. */
export interface CacheState {
  /** Keys of a tree and the checks that passed on it in place, each with a colon and the time of the pass. */
  verified: string[];
  /** Per target, the key of the tree that it last produced. */
  produced: Record<string, string>;
  /** Ids of patches that must not come back from a cache. */
  rejected: string[];
  /** Cache busters: values of the variables that move a target to a fresh cache key. */
  salts: Record<string, { value: string; until: number }>;
  /** Per workflow and project, the run that last made or used a cached result, and hashes of the values in its key. */
  lastResults: Record<string, { runId: string; values: Record<string, string> }>;
  /** Hashes of the warnings that are given only once. */
  warned: string[];
  /** Per workflow and task, the latest wall times in milliseconds. */
  durations: Record<string, Record<string, number[]>>;
}

interface Where {
  stateDir: string;
  root: string;
}

export function readCacheState(where: Where): CacheState {
  const text = readIfThere(fileOf(where));
  const { version = VERSION, ...stored } = JSON.parse(text ?? '{}') as Partial<CacheState> & {
    version?: number;
  };
  checkVersion(version, VERSION, fileOf(where));
  return {
    verified: [],
    produced: {},
    rejected: [],
    salts: {},
    lastResults: {},
    warned: [],
    durations: {},
    ...stored,
  };
}

export function updateCacheState(where: Where, change: (state: CacheState) => void): void {
  const state = readCacheState(where);
  change(state);
  state.verified = state.verified.slice(-LONGEST_LIST);
  state.rejected = state.rejected.slice(-LONGEST_LIST);
  state.warned = state.warned.slice(-LONGEST_LIST);
  state.salts = Object.fromEntries(Object.entries(state.salts).filter(([, { until }]) => until > Date.now()));
  replaceFile(fileOf(where), JSON.stringify({ version: VERSION, ...state }));
}

/** The cache busters in force, as environment variables. */
export function readCacheBusters(where: Where): Record<string, string> {
  const salts = Object.entries(readCacheState(where).salts).filter(([, { until }]) => until > Date.now());
  return Object.fromEntries(salts.map(([name, { value }]) => [name, value]));
}

function fileOf({ stateDir, root }: Where): string {
  return join(treeFolder(stateDir, root), 'memory.json');
}

/** Moves a target to a fresh cache key on this machine. A value for one of its inputs is the one way to do that. */
export function bustCache(state: CacheState, variable: string, value: string, days: number): void {
  state.salts[variable] = { value, until: Date.now() + days * 86_400_000 };
}
