// The history of runs as plain data. The report's page reads these types too, so this file imports nothing.

/** As far as the agents have told it. */
export interface Cost {
  usd: number;
  isWhole: boolean;
}

export interface TaskRecord {
  id: string;
  label: string;
  type?: string;
  status: string;
  /** Milliseconds from the start of the run. */
  start: number;
  ms: number;
  needs: string[];
  check: boolean;
  attempts: number;
  timeoutMs?: number;
  timedOut: boolean;
  /** It changed no file that git sees, and gave no output. */
  inert: boolean;
  /** Of a `fix` task. */
  outcome?: string;
  replayed?: boolean;
  /** On the longest chain of its project's tasks. */
  critical: boolean;
  /** What its agents cost. */
  usd?: number;
  error?: string;
}

/** One workflow on one project. */
export interface PartRecord {
  id: string;
  status: string;
  label: string;
  cost?: Cost;
  cache?: 'hit' | 'miss' | 'up-to-date';
  /** It is equal for work that began on the same tree with the same inputs. */
  start?: string;
  /** How long its work took, without the applying of its edits. */
  ms: number;
  agents: string[];
  usd?: number;
  tokens?: number;
  saved?: { ms: number; usd?: number };
  files: number;
  error?: string;
  tasks: TaskRecord[];
}

export interface RunRecord {
  runId: string;
  name: string;
  status: string;
  /** The status in words that tell a failure from an undoing. */
  label: string;
  at: number;
  ms: number;
  /** Absent if no agent was called. */
  cost?: Cost;
  parts: PartRecord[];
}
