import type { Command, CommandResult } from './process/command';
import type { TaskTree } from './run/task-tree';

export type Values = Record<string, unknown>;
export type Environment = Record<string, string | undefined>;
type Awaitable<T> = T | Promise<T>;

export interface Task<RollbackData = unknown> {
  id: string;
  description?: string;
  /** A free label, such as "codemod". The engine gives it no meaning. */
  type?: string;
  tags?: readonly string[];
  /** Among tasks that are ready, the highest starts first. Default 0. */
  priority?: number;
  /** Ids of the tasks that must have succeeded, or been skipped, first. */
  needs?: readonly string[];
  /** False skips the task. What needs it still runs. */
  condition?(context: TaskContext): Awaitable<boolean>;
  /** One that does not hold fails the task before it has any effect. */
  preconditions?: readonly Precondition[];
  /** For each attempt. */
  timeoutMs?: number;
  retry?: Retry;
  /** Once this task has begun, a rollback can only be partial, and says so. */
  irreversible?: boolean;
  /** A resume reruns the task if this changed. Default: a hash of the source of `execute`. */
  fingerprint?: string;
  execute(context: TaskContext): Awaitable<TaskOutcome<RollbackData> | void>;
  /**
   * Undoes an effect outside the tree. Called if the task succeeded, if it failed with `rollbackData`, or
   * if the process died while it ran; in that last case the status is `interrupted` and there is no data.
   */
  rollback?(context: TaskContext, result: TaskResult<RollbackData>): Awaitable<void>;
}

export interface Precondition {
  description: string;
  check(context: TaskContext): Awaitable<boolean>;
}

export interface Retry {
  /** Further attempts after the first. */
  times: number;
  /** The first pause. Default 1000. */
  delayMs?: number;
  /** Each pause is this many times the last. Default 2. */
  factor?: number;
  /** Default 60000. */
  maxDelayMs?: number;
}

export interface TaskOutcome<RollbackData = unknown> {
  outputs?: Values;
  /** Paths of files worth keeping. Write them to `context.artifactsDir`. */
  artifacts?: readonly string[];
  rollbackData?: RollbackData;
  /** Fails the task as a throw would, but lets it return `rollbackData` for what it had done by then. */
  error?: unknown;
}

export type TaskStatus =
  'pending' | 'running' | 'succeeded' | 'skipped' | 'failed' | 'cancelled' | 'waiting' | 'interrupted';

export interface TaskResult<RollbackData = unknown> {
  id: string;
  status: TaskStatus;
  outputs: Values;
  artifacts: readonly string[];
  error?: Failure;
  rollbackData?: RollbackData;
  metrics: Metrics;
  attempts: number;
}

export interface Failure {
  message: string;
  /** What the failed command printed, cut down to its errors. */
  digest?: string;
  stack?: string;
  /** The task was asked for something that does not exist, and the command exits with 2. */
  isBadInput?: boolean;
  /** The task is not tried again, whatever its `retry`. */
  isFinal?: boolean;
}

/** For a task that ran commands, CPU and memory are theirs. What could not be measured is absent. */
export interface Metrics {
  wallMs: number;
  cpuMs?: number;
  peakMemoryBytes?: number;
}

export interface TaskContext {
  readonly runId: string;
  readonly taskId: string;
  readonly cwd: string;
  readonly env: Readonly<Environment>;
  readonly inputs: Readonly<Values>;
  /** The tasks that have finished, by id. */
  readonly results: Readonly<Record<string, TaskResult>>;
  readonly logger: Logger;
  /** Aborts when the run is stopping or the task has timed out. */
  readonly signal: AbortSignal;
  /** A folder of this task's own, made on first use. */
  readonly artifactsDir: string;
  /** Runs a command that the run owns, logs and measures. Throws if it fails, unless `reject` is false. */
  run(command: Command, options?: CommandOptions): Promise<CommandResult>;
}

export interface CommandOptions {
  /** Relative to the context's folder. */
  cwd?: string;
  /** Added to the context's environment. `undefined` removes a variable. */
  env?: Environment;
  /** Without it, stdin is closed. */
  input?: string;
  /** The exit codes that mean success. Default `[0]`. */
  exitCodes?: readonly number[];
  reject?: boolean;
}

export type LogLevel = 'debug' | 'info' | 'warn' | 'error';
export type Logger = Record<LogLevel, (message: string, fields?: Values) => void>;

/** Infers the type of `rollbackData` from `execute`, for `rollback`. */
export function defineTask<RollbackData = undefined>(task: Task<RollbackData>): Task<RollbackData> {
  return task;
}

/** A task with what only our own packages may ask of the engine. */
export interface EngineTask extends Task {
  /** A `check` judges the work and is repeated by every resume. A `baseline` is a check of the untouched tree. */
  role?: 'check' | 'baseline';
  /** Nothing runs beside it, so every change to the tree meanwhile is its own. */
  exclusive?: boolean;
  /** It makes its edits through `land`, `adopt` or `capture`. All else that changes meanwhile is the user's. */
  namesEdits?: boolean;
  /** Journaled before the task begins, so that another process can compensate without the workflow file. */
  undoPlan?(context: TaskContext): unknown;
  /** Suspends the run here, with this question, until someone approves. */
  approval?(context: TaskContext): string;
}

/** What every context has, and only our own packages may use. */
export interface EngineContext extends TaskContext {
  /** Absent in a run with no snapshots. */
  readonly tree?: TaskTree;
  /** Set if the task is going on from a `Suspension`. */
  readonly resumption?: { carried: unknown; answer?: string };
}
