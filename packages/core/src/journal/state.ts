import type { ProcessIdentity } from '../process/table';
import { sameEntry } from '../snapshot/folders';
import type { EditInterval, NamedEdit, UserGit } from '../snapshot/run-changes';
import type { Failure, TaskResult, Values } from '../task';
import type { JournalRecord, RunEnd, RunHeader, TaskOutline, TreeRestore, Undo } from './events';

/** One execution of a task that has begun, and so may have had effects. */
export interface Execution {
  task: string;
  startedAt: number;
  fingerprint?: string;
  undo?: Undo;
  /** Absent while it runs, and for ever if the process died. */
  result?: TaskResult;
  /** The snapshots around it, and whether another task ran between them too. */
  from?: string;
  to?: string;
  overlapped: boolean;
  /** The intervals in which it named its edits. They stand for `from` and `to`. */
  named?: EditInterval[];
  compensation?: { error?: Failure };
}

interface OpenInterval {
  from: string;
  /** Its latest snapshot. */
  checkpoint: string;
  at: number;
  gitTrace?: string;
  named?: { task: string; edits: Map<string, NamedEdit>; capturesFrom?: string; capturesOnly?: string[] };
}

/** All that is known of a run. It is derived from the journal alone, by the run itself and by any reader. */
export class RunState {
  header!: RunHeader;
  startedAt = 0;
  updatedAt = 0;
  /** The wall time of the stints that have ended. Time spent waiting for approval is no part of it. */
  activeMs = 0;
  owner!: ProcessIdentity;
  outline: TaskOutline[] = [];
  phase: 'working' | 'accepted' | 'rolling-back' = 'working';
  end?: RunEnd;
  /** Someone has asked for its rollback after it had ended. */
  wasUndone = false;
  error?: Failure;
  readonly warnings: string[] = [];

  readonly results: Record<string, TaskResult> = Object.create(null) as Record<string, TaskResult>;
  /** In place of the outputs of those results that hold a secret, wherever they are shown. */
  readonly scrubbedOutputs = new WeakMap<Values, Values>();
  /** The current execution of each task. */
  readonly executions = new Map<string, Execution>();
  readonly running = new Set<Execution>();
  /** In the order they finished, with those that a resume has since replaced. */
  readonly finished: Execution[] = [];
  readonly questions = new Map<string, string>();
  /** The tasks that wait for a person, or are going on from that. */
  readonly suspended = new Map<string, { carried?: unknown; fingerprint?: string }>();
  /** The fingerprint that each skipped task had. */
  readonly skipped = new Map<string, string>();
  readonly approved = new Set<string>();
  processes: ProcessIdentity[] = [];
  /** Whether a command may have started since the run last ended. */
  commandsBegun = false;

  base?: string;
  /** Every snapshot that the journal names. */
  readonly snapshots = new Set<string>();
  readonly intervals: EditInterval[] = [];
  open?: OpenInterval;
  /** What the user did with git during the intervals that have closed. */
  readonly userGit: UserGit[] = [];
  /** Some of its edits may be the user's, so they must never be replayed. */
  doubted = false;
  /** A task that names its edits has let a program edit the user's tree itself. */
  hasCaptured = false;
  /** The snapshot that every check passed on. */
  passedOn?: string;
  /** What the tasks left undone, though their edits were accepted. */
  shortfall?: string;
  /** What changed under the tasks that never finished, until a resume has set it back. */
  halfMade: EditInterval[] = [];
  /** How many of the intervals have been taken back in full. */
  settled = 0;
  /** How many of the intervals are the work itself, once it has been judged. */
  worked?: number;
  workEndedAt?: number;
  restores: TreeRestore[] = [];
  outsideRescue?: string;
  /** The paths that a tool such as a package manager writes for the run, within its `writes` or not. */
  claimed: string[] = [];

  apply(record: JournalRecord): void {
    this.updatedAt = record.at;
    if ('snapshot' in record) this.snapshots.add(record.snapshot);
    switch (record.type) {
      case 'run-started': {
        const { type, at, tasks, owner, ...header } = record;
        Object.assign(this, { header, startedAt: at, outline: tasks, owner });
        return;
      }
      case 'run-resumed':
        Object.assign(this, { outline: record.tasks, owner: record.owner, end: undefined, error: undefined });
        return;
      case 'task-started': {
        const { task, fingerprint, undo } = record;
        const execution = {
          task,
          startedAt: record.at,
          fingerprint,
          undo,
          result: undefined,
          from: this.open?.checkpoint,
          to: undefined,
          overlapped: this.running.size > 0,
        };
        if (this.running.size === 1) for (const other of this.running) other.overlapped = true;
        this.executions.set(task, execution);
        this.running.add(execution);
        return;
      }
      case 'task-finished':
        this.results[record.task] = record.result;
        if (record.scrubbedOutputs) this.scrubbedOutputs.set(record.result.outputs, record.scrubbedOutputs);
        if (record.fingerprint) this.skipped.set(record.task, record.fingerprint);
        if (record.question !== undefined) this.questions.set(record.task, record.question);
        if (record.suspended) {
          const { fingerprint } = this.executions.get(record.task) ?? {};
          this.suspended.set(record.task, { ...record.suspended, fingerprint });
        } else this.suspended.delete(record.task);
        if (record.checkpoint) this.snapshots.add(record.checkpoint);
        if (record.checkpoint && this.open) this.open.checkpoint = record.checkpoint;
        this.finish(record.task, record.result, record.checkpoint);
        return;
      case 'task-reset':
        this.finish(record.task);
        if (this.running.size === 0) this.halfMade = [];
        this.executions.delete(record.task);
        this.questions.delete(record.task);
        if (!record.goesOn) this.suspended.delete(record.task);
        // An approval holds for the work that was shown, not for work done again.
        if (this.results[record.task]?.status !== 'waiting') this.approved.delete(record.task);
        delete this.results[record.task];
        return;
      case 'task-approved':
        this.approved.add(record.task);
        return;
      case 'task-compensated': {
        const execution = this.executions.get(record.task);
        if (execution) execution.compensation = { error: record.error };
        return;
      }
      case 'command-starting':
        this.commandsBegun = true;
        return;
      case 'process-started':
        this.processes.push(record.process);
        return;
      case 'stretch-opened':
        return this.openInterval(record);
      case 'edits-named':
        return this.nameEdits(record);
      case 'stretch-closed':
        return this.closeInterval(record);
      case 'stretch-adopted': {
        const from = this.intervals.at(-1)?.to ?? record.snapshot;
        const except = { at: from, paths: record.except };
        this.intervals.push({ from, to: record.snapshot, except, filesOnly: true });
        return;
      }
      case 'writes-widened': {
        const { guard } = this.header;
        this.claimed.push(...record.paths);
        if (guard)
          this.header.guard = {
            ...guard,
            writes: [...guard.writes, ...record.paths.map((base) => ({ base }))],
          };
        return;
      }
      case 'edits-accepted':
        this.phase = 'accepted';
        this.passedOn = record.passedOn;
        this.shortfall = record.shortfall;
        this.doubted ||= !!record.doubted;
        this.worked = this.intervals.length;
        return;
      case 'rollback-started':
        if (this.end || this.header.guard?.isolated)
          this.worked ??= this.intervals.length + (this.open ? 1 : 0);
        if (this.end) this.restores = [];
        this.wasUndone ||= this.end !== undefined && !record.error;
        Object.assign(this, {
          phase: 'rolling-back',
          owner: record.owner,
          error: record.error ?? this.error,
        });
        this.end = undefined;
        return;
      case 'tree-restored':
        this.worked ??= this.intervals.length;
        this.restores.push(record.report);
        if (record.report.conflicts.length + record.report.obstacles.length === 0)
          this.settled = this.intervals.length;
        return;
      case 'log':
        if (record.level === 'warn' && !this.warnings.includes(record.message))
          this.warnings.push(record.message);
        return;
      case 'run-ended': {
        const { type, at, ...end } = record;
        Object.assign(this, { end, error: end.error, processes: [], activeMs: end.metrics?.wallMs ?? 0 });
        this.commandsBegun = false;
        this.outsideRescue ??= end.outsideRescue;
        if (end.status !== 'waiting') this.workEndedAt ??= at;
        return;
      }
      case 'snapshot-kept':
      case 'task-retrying':
        return;
    }
  }

  private openInterval(record: Extract<JournalRecord, { type: 'stretch-opened' }>): void {
    const { snapshot, at, gitTrace, namedBy, goesOn } = record;
    const earlier = goesOn ? this.intervals.pop() : undefined;
    const edits = new Map(earlier?.named?.map((edit) => [edit.path, edit]));
    const named = namedBy === undefined ? undefined : { task: namedBy, edits };
    this.base ??= snapshot;
    this.open = { from: earlier?.from ?? snapshot, checkpoint: snapshot, at, gitTrace, named };
  }

  private nameEdits({
    edits,
    capturesFrom,
    capturesOnly,
  }: Extract<JournalRecord, { type: 'edits-named' }>): void {
    const named = this.open?.named;
    if (!named) return;
    for (const edit of edits) {
      if (sameEntry(edit.beforeRun ?? edit.before, edit.after) && !edit.ifUnwritten)
        named.edits.delete(edit.path);
      else named.edits.set(edit.path, edit);
    }
    if (capturesFrom) this.snapshots.add(capturesFrom);
    this.hasCaptured ||= !!capturesFrom && !capturesOnly;
    if (capturesFrom !== undefined)
      Object.assign(named, { capturesFrom: capturesFrom ?? undefined, capturesOnly });
  }

  /** Whether each edit of the run is known to be its own, so that taking them back takes no save. */
  get knowsItsEdits(): boolean {
    const isKnown = ({ from, to, named }: EditInterval) => named !== undefined || from === to;
    const isOpenKnown = !this.open || this.open.named !== undefined;
    return isOpenKnown && !this.hasCaptured && this.intervals.every(isKnown);
  }

  /** The open interval, as if it ended at a snapshot. */
  intervalUpTo(to: string): EditInterval | undefined {
    const { open } = this;
    const edits = open?.named && [...open.named.edits.values()];
    return open && { from: open.from, to, named: edits?.map(({ ifUnwritten, ...edit }) => edit) };
  }

  private closeInterval({
    snapshot: to,
    except,
    late = [],
    userGit,
  }: Extract<JournalRecord, { type: 'stretch-closed' }>): void {
    if (!this.open) return;
    const { from, checkpoint, named } = this.open;
    const interval = { from, to, ...this.intervalUpTo(to), except, userGit };
    this.intervals.push(interval);
    const namer = named && this.executions.get(named.task);
    if (namer) namer.named = [...(namer.named ?? []).filter((earlier) => earlier.from !== from), interval];
    this.userGit.push(...(userGit ?? []));
    this.doubted ||= userGit !== undefined;
    this.open = undefined;
    // A task that failed has no checkpoint of its own.
    for (const execution of this.finished) if (execution.result) execution.to ??= to;
    if (this.running.size === 0 || named) return;
    this.halfMade.push({
      from: checkpoint,
      to,
      except: { at: checkpoint, paths: [...(except?.paths ?? []), ...late] },
    });
  }

  private finish(task: string, result?: TaskResult, to?: string): void {
    const execution = this.executions.get(task);
    if (!execution || !this.running.delete(execution)) return;
    execution.result = result;
    execution.to = to;
    this.finished.push(execution);
  }
}
