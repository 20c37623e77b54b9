import type { Scrubber } from '#diagnose';
import { messageOf } from '#disk';
import { type Draft, isEvent, type JournalRecord } from '../journal/events';
import type { Journal } from '../journal/journal';
import type { StructuredLog } from '../journal/logs';
import type { RunState } from '../journal/state';
import { later } from '../later';
import type { Commands } from '../process/commands';
import type { ProcessIdentity } from '../process/table';
import type { Tree } from '../snapshot/tree';
import type { Environment, Failure, LogLevel, Values } from '../task';
import { byPriority, type Hook, type HookEvent, runHooks } from './hooks';
import type { EngineOptions } from './options';
import type { RunTree } from './run-tree';

export interface SessionPlace {
  runId: string;
  root: string;
  cwd: string;
  /** Absent for a run in memory. */
  disk?: { stateDir: string; folder: string };
}

/** One process's time at the wheel of a run: its journal, logs, commands and listeners. */
export class Session {
  readonly runId: string;
  readonly root: string;
  readonly disk: SessionPlace['disk'];
  readonly hooks: Hook[];
  readonly owner: ProcessIdentity;
  readonly openedAt = performance.now();
  /** Where the tasks work. It is not under `root` when they work in a copy. */
  cwd: string;
  inputs: Values;
  runTree?: RunTree;
  /** Absent in a run in memory, until its first command. */
  commands?: Commands;
  /** The user's tree and its snapshots, also where the run has no guard on it because it is isolated. */
  storedTree?: Tree;

  private readonly journal?: Journal;
  private readonly structured?: StructuredLog;
  private pending: JournalRecord[] = [];
  private committing?: Promise<void>;
  private environment?: Environment;
  private secrets?: Scrubber;

  constructor(
    place: SessionPlace,
    readonly state: RunState,
    readonly options: EngineOptions,
  ) {
    ({ runId: this.runId, root: this.root, cwd: this.cwd, disk: this.disk } = place);
    this.inputs = options.inputs ?? {};
    this.hooks = byPriority(options.hooks ?? []);
    this.owner = this.disk ? later().identify(process.pid) : { pid: process.pid, host: '' };
    if (this.disk) {
      const { Journal, StructuredLog, liveHere } = later();
      this.ownCommands();
      this.journal = new Journal(this.disk.folder);
      this.structured = new StructuredLog(this.disk.folder, this.runId, (error) => this.logLost(error));
      liveHere.add(this.runId);
    }
  }

  ownCommands(): Commands {
    return (this.commands ??= new (later().Commands)(this));
  }

  // Copying `process.env` costs more than a whole step, so it waits until a task asks.
  get env(): Environment {
    return (this.environment ??= { ...process.env, ...this.options.env, KNACK_RUN_ID: this.runId });
  }

  set env(env: Environment) {
    this.environment = env;
  }

  get scrubber(): Scrubber {
    return (this.secrets ??= later().scrubberFor(this.env, this.inputs));
  }

  /** The state changes at once. The journal and the listeners follow at the next commit. */
  record(draft: Draft): void {
    const record = draft as JournalRecord;
    record.at = Date.now();
    this.state.apply(record);
    if (this.journal) this.pending.push(record);
    else this.emit(record);
  }

  /** If this throws, the records stay pending, so that the journal never has a gap. */
  commit({ sync = true } = {}): void {
    const records = this.pending;
    if (records.length === 0) return;
    this.journal?.append(records, sync);
    this.pending = [];
    for (const record of records) this.emit(record);
  }

  /** Commits at the end of this tick, so that one task's end and the next ones' starts share an fsync. */
  committed(): Promise<void> | undefined {
    if (!this.journal) return undefined;
    return (this.committing ??= Promise.resolve().then(() => {
      this.committing = undefined;
      this.commit();
    }));
  }

  /** Records what may be lost with no harm. Never throws: the next commit meets the same fault. */
  mention(draft: Draft): void {
    const mayWait = this.pending.length > 0;
    this.record(draft);
    try {
      if (mayWait) this.committed()?.catch(() => {});
      else this.commit({ sync: false });
    } catch {
      // See above.
    }
  }

  log(level: LogLevel, text: string, task?: string, fields?: Values): void {
    const message = this.scrubber.text(text);
    this.structured?.log(level, message, { ...(fields && this.scrubber.value(fields)), taskId: task });
    if (level !== 'debug') this.mention({ type: 'log', level, message, task });
  }

  logLost(error: unknown): void {
    this.mention({ type: 'log', level: 'warn', message: `A log is incomplete: ${messageOf(error)}` });
  }

  failure(error: unknown): Failure {
    const { digest, stack } = Object(error) as Partial<Failure>;
    return this.scrubber.value({ message: messageOf(error), ...(digest ? { digest } : stack && { stack }) });
  }

  runHooks(event: HookEvent): Promise<void> {
    return runHooks(this.hooks, event, (message) => this.log('warn', message));
  }

  close(): void {
    later().liveHere.delete(this.runId);
    this.runTree?.release();
    this.commands?.close();
    this.structured?.close();
    this.journal?.close();
  }

  private emit(record: JournalRecord): void {
    if (!isEvent(record)) return;
    if (this.structured && record.type !== 'log') {
      const outcome =
        record.type === 'task-finished' ? record.result : record.type === 'run-ended' ? record : undefined;
      const { status, metrics, error } = outcome ?? {};
      const taskId = 'task' in record ? record.task : undefined;
      this.structured.log(error ? 'error' : 'info', record.type, { taskId, status, metrics, error });
    }
    if (!this.options.onEvent) return;
    const complain = (error: unknown) => {
      const message = this.scrubber.text(`The event listener failed: ${messageOf(error)}`);
      this.state.apply({ type: 'log', at: Date.now(), level: 'warn', message });
    };
    try {
      const returned: unknown = this.options.onEvent({ ...record, runId: this.runId });
      if (returned instanceof Promise) returned.catch(complain);
    } catch (error) {
      complain(error);
    }
  }
}
