import type { Category, Check, Diagnostic } from '#diagnose';

export const VERSION = 1;

/** One thing that happened. A source gives it as it saw it, and it is scrubbed and shortened before it is stored. */
export interface Observation {
  /** The client's call id, where it has one. */
  id: string;
  at: number;
  /** `nx`, `exec`, `pipeline`, or a client. */
  source: string;
  session?: string;
  /** The type of the subagent that did it. */
  agent?: string;
  project?: string;
  cwd: string;
  /** Other folders that the paths in its output may start at. */
  folders?: string[];
  /** A `task` is a notebook cell or a subagent's work: it can fail, and is known again by its `command`. */
  kind: 'command' | 'task' | 'edit' | 'prompt';
  command?: string;
  /** `null` where the source does not know it. */
  exitCode?: number | null;
  output?: string;
  durationMs?: number;
  /** It has not ended, or was stopped, and so says nothing of the code. */
  undecided?: boolean;
  /** Nx took it from its cache. */
  replayed?: boolean;
  edits?: TextChange[];
  text?: string;
}

/** Paths are from the top of the working tree, once they are stored. A side is absent where there is no such file. */
export interface TextChange {
  path: string;
  before?: string;
  after?: string;
  /** The two sides are only the part that changed. */
  partial?: boolean;
}

/** What went wrong, as far as a lesson needs it. */
export interface Problem {
  command: string;
  /** From the top of the working tree, as are the diagnostics' files. */
  folder: string;
  category: Category;
  /** Absent if the output shows no cause, and so nothing to know it again by. */
  fingerprint?: string;
  diagnostics: Diagnostic[];
  project?: string;
  agent?: string;
  /** The bumps of packages that may have caused it, each as "zod 3.25.0 to 4.1.0". */
  upgrades?: string[];
}

/** A failure that waits for the pass that ends it. */
export interface OpenFailure extends Pick<
  Observation,
  'id' | 'at' | 'source' | 'session' | 'kind' | 'replayed'
> {
  problem: Problem;
  checks: Check[];
  /** The end of what it printed. */
  said: string;
  /** The state of the tree then, and when the same command last passed. */
  snapshot?: string;
  green?: string;
  shown: string[];
}
