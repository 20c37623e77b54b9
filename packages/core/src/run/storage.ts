import type { FileChange, JournalRecord } from '../journal/events';
import type { StoredRun } from '../journal/history';
import type { RunResult } from '../journal/result';
import { RunState } from '../journal/state';
import type { ProcessIdentity } from '../process/table';
import type { Change } from '../snapshot/folders';
import { Tree } from '../snapshot/tree';
import type { LogLevel, Values } from '../task';
import type { EngineOptions } from './options';
import type { UndoRequest } from './undo';

/** Where a run with a state folder is kept. A run in memory has none, and so loads no code for disks. */
export interface Storage {
  readonly stateDir: string;
  readonly folder: string;
  readonly owner: ProcessIdentity;
  /** The user's tree and its snapshots, also where the tasks work in a copy. Absent if the run takes no snapshots. */
  readonly tree?: Tree;
  /** Writes all of the records or none. */
  append(records: readonly JournalRecord[], sync: boolean): void;
  log(level: LogLevel, message: string, fields: Values): void;
  /** The runs nested in a run, oldest first. */
  listNested(runId: string): StoredRun[];
  rollBackNested(run: StoredRun, options: EngineOptions & UndoRequest): Promise<RunResult>;
  /** The files that the tasks changed, whether they were kept or not. */
  listEdits(
    state: RunState,
  ): { changes: FileChange[]; inside: Change[]; outside: Change[]; saved: Change[] } | undefined;
  markFinished(): void;
  close(): void;
}
