import type { ProcessIdentity } from '../process/table';
import type { GitRestore } from '../snapshot/restore-git';
import type { EditInterval, NamedEdit, UserGit } from '../snapshot/run-changes';
import type { Pattern } from '../snapshot/scope';
import type { Obstacle } from '../snapshot/write';
import type { EngineTask, Failure, LogLevel, Metrics, TaskResult, Values } from '../task';

export const JOURNAL_VERSION = 1;

export type RunStatus =
  'succeeded' | 'failed' | 'rolled-back' | 'partially-rolled-back' | 'waiting' | 'interrupted';

export type TaskOutline = Pick<
  EngineTask,
  'id' | 'description' | 'type' | 'tags' | 'needs' | 'role' | 'timeoutMs'
>;

export interface FileChange {
  path: string;
  kind: 'added' | 'modified' | 'deleted';
}

export interface TreeRestore extends GitRestore {
  restored: string[];
  obstacles: Obstacle[];
  rescue?: string;
  /** It took back only what is known to be the run's, so its rescue holds no save. */
  isExact?: boolean;
  /** Ignored paths that the run changed, and that stay so. */
  stale: string[];
  /** Ignored paths that were deleted during the run. We hold no copy. */
  vanished: string[];
}

export interface RunHeader {
  version: number;
  runId: string;
  name: string;
  /** The working tree, from the state folder, so that both can move together. */
  root: string;
  /** From the root. */
  cwd: string;
  inputs: Values;
  /** Inputs that looked like secrets. They are not stored, and a resume must be given them again. */
  withheld: string[];
  /** Present if the run takes snapshots. */
  guard?: { writes: Pattern[]; isolated: boolean; proposes: boolean; applies?: boolean };
  /** The run's work is done by the runs nested in it. */
  group?: boolean;
  /** What the caller needs to build this workflow again. */
  origin?: unknown;
}

/** What reporters are told. Each event is in the journal before it is emitted. */
export type RunEvent = { at: number } & (
  | ({ type: 'run-started'; tasks: TaskOutline[]; owner: ProcessIdentity } & RunHeader)
  | { type: 'run-resumed'; tasks: TaskOutline[]; owner: ProcessIdentity }
  | { type: 'task-started'; task: string; fingerprint?: string; undo?: Undo }
  | { type: 'task-retrying'; task: string; attempt: number; delayMs: number; error: Failure }
  | {
      type: 'task-finished';
      task: string;
      result: TaskResult;
      /** Its outputs as they may be shown, if they hold a secret. A later command may not know that secret. */
      scrubbedOutputs?: Values;
      checkpoint?: string;
      question?: string;
      /** Set if it waits for a person's work, and not for an approval. */
      suspended?: { carried?: unknown };
      fingerprint?: string;
    }
  | { type: 'task-compensated'; task: string; error?: Failure }
  | { type: 'rollback-started'; owner: ProcessIdentity; error?: Failure }
  | { type: 'tree-restored'; report: TreeRestore }
  | { type: 'log'; level: LogLevel; message: string; task?: string }
  | ({ type: 'run-ended' } & RunEnd)
);

/** How a task that has begun can be taken back. */
export interface Undo {
  irreversible?: boolean;
  compensable?: boolean;
  plan?: unknown;
}

export interface RunEnd {
  status: RunStatus;
  error?: Failure;
  metrics?: Metrics;
  changes?: FileChange[];
  /** Changed outside `writes`, and left alone. */
  outside?: string[];
  /** Changed within `writes` while a task named its edits, and not by that task. */
  saved?: string[];
  /** Holds those of both that were replaced or deleted, as they were before. */
  outsideRescue?: string;
  /** What a rollback could not take back, beyond the tree's own report. */
  remains?: string[];
}

/** The journal also holds what only recovery needs. */
export type JournalRecord =
  | RunEvent
  | ({ at: number } & (
      | {
          type: 'stretch-opened';
          snapshot: string;
          gitTrace?: string;
          /** The task that names its edits in it. */
          namedBy?: string;
          /** It takes up the interval that has just closed. */
          goesOn?: boolean;
        }
      | { type: 'edits-named'; edits: NamedEdit[]; capturesFrom?: string | null; capturesOnly?: string[] }
      | {
          type: 'stretch-closed';
          snapshot: string;
          except?: EditInterval['except'];
          late?: string[];
          userGit?: UserGit[];
        }
      | { type: 'stretch-adopted'; snapshot: string; except: string[] }
      | { type: 'snapshot-kept'; snapshot: string }
      | { type: 'writes-widened'; paths: string[] }
      | { type: 'edits-accepted'; passedOn?: string; doubted?: boolean; shortfall?: string }
      | { type: 'task-reset'; task: string; goesOn?: boolean }
      | { type: 'task-approved'; task: string }
      | { type: 'command-starting' }
      | { type: 'process-started'; process: ProcessIdentity }
    ));

/** A record before it is given its time. */
export type Draft<Record = JournalRecord> = Record extends unknown ? Omit<Record, 'at'> : never;

const RECOVERY_ONLY = new Set<JournalRecord['type']>([
  'stretch-opened',
  'stretch-closed',
  'stretch-adopted',
  'edits-named',
  'snapshot-kept',
  'writes-widened',
  'edits-accepted',
  'task-reset',
  'task-approved',
  'command-starting',
  'process-started',
]);

export function isEvent(record: JournalRecord): record is RunEvent {
  return !RECOVERY_ONLY.has(record.type);
}
