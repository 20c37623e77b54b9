import type { ChanceRecord, ErrorSite } from '#checks';

/** What a repair knows of one cause. */
export interface CauseRecord {
  title: string;
  /** The most that it has had at once. */
  errors: number;
  projects: string[];
  /** A few of its errors. */
  sites: ErrorSite[];
  /** The calls about it that gained nothing. */
  misses: number;
  /** How many of its errors each kind of editor has mended. */
  mended?: Record<'fixers' | 'rules' | 'agents', number>;
  /** How many of them rules had mended when an agent was last asked for a sample. */
  sampledAt?: number;
  /** The agent whose turn it is will not mend it. */
  isDeclined?: boolean;
  /** Who mended its last error. */
  by?: string;
  /** The subject of the branch's commit that bears on it most. */
  commit?: string;
}

/** The state of a repair that goes by cause. It is JSON. */
export interface Tally extends ChanceRecord {
  /** By key. */
  causes: Record<string, CauseRecord>;
  /** The key of the cause that the agent has been asked about. */
  inHand?: string;
  /** The calls in a row that have gained nothing. */
  idle: number;
  /** The errors mended less those caused: now, at its highest, and before the latest call. */
  score: number;
  highScore: number;
  scoreAtCall: number;
  /** The same for the best tree, which has no error that the repair has caused. */
  bestScore: number;
  /** The ids of the errors that the repair has caused. */
  caused: string[];
  /** The projects that an attempt has broken, and that may therefore be edited. */
  opened: string[];
}

export function startTally(): Tally {
  return {
    causes: {},
    idle: 0,
    score: 0,
    highScore: 0,
    scoreAtCall: 0,
    bestScore: 0,
    caused: [],
    confirmed: [],
    flaky: [],
    opened: [],
  };
}
