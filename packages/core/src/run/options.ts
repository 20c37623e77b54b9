import type { RunEnd, RunEvent } from '../journal/events';
import type { Retention } from '../journal/retention';
import type { Execution } from '../journal/state';
import type { Change } from '../snapshot/folders';
import type { Pattern } from '../snapshot/scope';
import type { Snapshot, Tree } from '../snapshot/tree';
import {
  type EngineContext,
  type EngineTask,
  type Environment,
  type Failure,
  type Task,
  type TaskContext,
  type TaskResult,
  type Values,
} from '../task';
import type { Hook } from './hooks';

export interface Workflow {
  name: string;
  tasks: readonly Task[];
}

export interface RunOptions {
  /** Where the journal, logs and snapshots go. Without it the run lives in memory. */
  stateDir?: string;
  /** Default: the current folder. */
  cwd?: string;
  /** Added to this process's environment. */
  env?: Environment;
  inputs?: Values;
  /** How many tasks may run at once. Default 4. */
  concurrency?: number;
  /** False leaves a failed run as it stands, to look at. */
  rollback?: boolean;
  /** Makes a rollback restore files too. It needs a `stateDir`. */
  snapshot?: boolean | SnapshotOptions;
  /** Stops the run and rolls it back. Without one, SIGINT, SIGTERM and SIGHUP do. */
  signal?: AbortSignal;
  hooks?: readonly Hook[];
  /** Must not rely on being awaited. What it throws becomes a warning. */
  onEvent?(event: RunEvent & { runId: string }): void;
}

export interface SnapshotOptions {
  /** The top of the tree, which must hold `cwd`. Default: `cwd`. */
  root?: string;
  /** Globs, from `cwd`, of what the tasks may change. Nothing else is ever restored. Default: all of `cwd`. */
  writes?: readonly string[];
  /** Globs, from `cwd`, of ignored files to cover too. */
  ignored?: readonly string[];
}

/** A workflow with what only our own packages may ask of the engine. */
export interface EngineWorkflow extends Workflow {
  tasks: readonly EngineTask[];
  /** Sees the first snapshot before anything runs, and may throw a `Refusal`. */
  admit?(tree: Tree, base: Snapshot): void;
  /** Called when all tasks have passed, if files changed outside `writes`. It may claim some for the run. */
  claim?(outside: Change[], context: EngineContext): Promise<void>;
  /** Judges the edits when all tasks have passed: `outside` has those known to be the run's. A message fails it. */
  accept?(edits: { inside: Change[]; outside: Change[] }): string | undefined;
  /** Called if files that are not in the patch changed too. An error says that the checks need those changes. */
  prove?(others: Change[], context: EngineContext): Promise<Failure | undefined>;
  /** Whether a task that failed has left edits that are worth keeping. The run then fails, and is not rolled back. */
  keepsEdits?(result: TaskResult): boolean;
  /** Called once the edits are accepted. A message says what the tasks have left undone: the edits stay, and the command fails. */
  describeShortfall?(context: EngineContext): string | undefined;
  /** Runs on the restored tree after a task failed, and may put that failure in better words. */
  explain?(task: string): { timeoutMs?: number; reword(context: TaskContext): Promise<string> } | undefined;
  /** For a group: how it ends, in the light of the runs nested in it. */
  conclude?(runId: string): Pick<RunEnd, 'status'> & { error?: Failure };
}

export interface Guard {
  writes: Pattern[];
  ignoredGlobs: Pattern[];
  maxBytes?: number;
  /** Take the edits out of the tree again once they are accepted. */
  proposes?: boolean;
  /** The run only applies edits and checks them, so a change outside `writes` is the user's. */
  applies?: boolean;
  /** Nobody else edits the tree, as in CI. */
  unattended?: boolean;
  /** No task can write, so within an enclosing run it need not take a turn. */
  onlyReads?: boolean;
  /** Work in a pooled copy. Implies `proposes`. */
  worktree?: WorktreeRequest;
}

export interface WorktreeRequest {
  pool: string;
  /** Ignored files to bring along. */
  copy: Pattern[];
  /** Every ignored path comes along. What is too large or cannot be copied is a link to the user's. */
  bringsAll?: boolean;
  /** Nothing in the run may write to a package, so links to the user's will do. */
  linksPackages?: boolean;
  /** Whether packages that were copied at this time will do as they are. Comparing them takes seconds. */
  trustsPackagesOf?(time: number): boolean;
  setup?(context: TaskContext): Promise<void>;
}

export interface Restored {
  tree: Tree;
  /** What the run had changed. */
  changes: Change[];
  startedAt: number;
}

export interface Refreshed {
  /** Ignored paths that are no longer stale. */
  fresh?: RegExp;
  /** What could not be brought back in step. */
  remains?: string[];
}

export type Compensation = NonNullable<Task['rollback']>;

export interface EngineOptions extends Omit<RunOptions, 'snapshot'> {
  /** The working tree. Default: `cwd`. */
  root?: string;
  guard?: Guard;
  /** The run holds the tree for the runs nested in it, and takes no snapshot itself. */
  group?: boolean;
  origin?: unknown;
  /** Warnings that arose before the run began. */
  warnings?: readonly string[];
  retention?: Partial<Retention>;
  /** Builds a compensation from what was journaled. Default: the task's own `rollback`. */
  revive?(execution: Execution): Compensation | undefined;
  /** Called when the user's tree has been restored, to bring ignored files back in step with it. */
  afterRestore?(restored: Restored, context: TaskContext): Promise<Refreshed>;
  /** Called once a dead run's processes have been ended. What was written after `diedAt` is not surely its doing. */
  afterCrash?(context: EngineContext, diedAt: number): void;
  /** What a person says to the tasks that wait for them. */
  answer?: string;
  /** Told once if another run has the tree. */
  onWait?(runId: string): void;
}
