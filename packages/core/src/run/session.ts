import type { Scrubber } from '#diagnose';
import { messageOf, Refusal } from '#disk';
import { type Draft, isEvent, type JournalRecord } from '../journal/events';
import type { RunState } from '../journal/state';
import type { Commands } from '../process/commands';
import { loadProcessRuntime } from '../process/load-runtime';
import type { ProcessIdentity } from '../process/table';
import type { Environment, Failure, LogLevel, Values } from '../task';
import { byPriority, type Hook, type HookEvent, runHooks } from './hooks';
import type { EngineOptions } from './options';
import type { RunTree } from './run-tree';
import type { Storage } from './storage';

interface SessionPlace {
  runId: string;
  root: string;
  cwd: string;
  /** Absent for a run in memory. */
  storage?: Storage;
}

/** One process's time at the wheel of a run: its journal, logs, commands and listeners. */
export class Session {
  readonly runId: string;
  readonly root: string;
  readonly storage?: Storage;
  readonly hooks: Hook[];
  readonly owner: ProcessIdentity;
  readonly openedAt = performance.now();
  /** Where the tasks work. It is not under `root` when they work in a copy. */
  cwd: string;
  inputs: Values;
  runTree?: RunTree;
  /** Absent in a run in memory, until its first command. */
  commands?: Commands;

  private pending: JournalRecord[] = [];
  private committing?: Promise<void>;
  private environment?: Environment;
  private secrets?: { scrubber: Scrubber; noted: number };

  constructor(
    place: SessionPlace,
    readonly state: RunState,
    readonly options: EngineOptions,
  ) {
    this.runId = place.runId;
    this.root = place.root;
    this.cwd = place.cwd;
    this.storage = place.storage;
    this.inputs = options.inputs ?? {};
    this.hooks = byPriority(options.hooks ?? []);
    this.owner = this.storage?.owner ?? { pid: process.pid, host: '' };
    if (this.storage) this.ownCommands();
  }

  ownCommands(): Commands {
    const { Commands } = loadProcessRuntime();
    return (this.commands ??= new Commands(this));
  }

  // Copying `process.env` costs more than a whole step, so it waits until a task asks.
  get env(): Environment {
    return (this.environment ??= { ...process.env, ...this.options.env, KNACK_RUN_ID: this.runId });
  }

  set env(env: Environment) {
    this.environment = env;
  }

  get scrubber(): Scrubber {
    const { countNotedSecrets, scrubberFor } = loadProcessRuntime();
    const noted = countNotedSecrets();
    if (this.secrets?.noted !== noted) this.secrets = { scrubber: scrubberFor(this.env, this.inputs), noted };
    return this.secrets.scrubber;
  }

  /** The state changes at once. The journal and the listeners follow at the next commit. */
  record(draft: Draft): void {
    const record = draft as JournalRecord;
    record.at = Date.now();
    this.state.apply(record);
    if (this.storage) this.pending.push(record);
    else this.emit(record);
  }

  /** If this throws, the records stay pending, so that the journal never has a gap. */
  commit({ sync = true } = {}): void {
    const records = this.pending;
    if (records.length === 0) return;
    this.storage?.append(records, sync);
    this.pending = [];
    for (const record of records) this.emit(record);
  }

  /** Commits at the end of this tick, so that one task's end and the next ones' starts share an fsync. */
  committed(): Promise<void> | undefined {
    if (!this.storage) return undefined;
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
    this.storage?.log(level, message, { ...(fields && this.scrubber.value(fields)), taskId: task });
    if (level !== 'debug') this.mention({ type: 'log', level, message, task });
  }

  logLost(error: unknown): void {
    this.mention({ type: 'log', level: 'warn', message: `A log is incomplete: ${messageOf(error)}` });
  }

  failure(error: unknown): Failure {
    const { digest, stack, isBadInput } = Object(error) as Partial<Failure>;
    // A refusal is no bug, so its stack would tell the user nothing.
    const trace = stack && !(error instanceof Refusal) ? { stack } : undefined;
    const detail = digest ? { digest } : trace;
    return this.scrubber.value({ message: messageOf(error), ...(isBadInput ? { isBadInput } : detail) });
  }

  runHooks(event: HookEvent): Promise<void> {
    return runHooks(this.hooks, event, (message) => this.log('warn', message));
  }

  close(): void {
    this.runTree?.release();
    this.commands?.close();
    this.storage?.close();
  }

  private emit(record: JournalRecord): void {
    if (!isEvent(record)) return;
    if (this.storage && record.type !== 'log') {
      const outcome =
        record.type === 'task-finished' ? record.result : record.type === 'run-ended' ? record : undefined;
      const { status, metrics, error } = outcome ?? {};
      const taskId = 'task' in record ? record.task : undefined;
      this.storage.log(error ? 'error' : 'info', record.type, { taskId, status, metrics, error });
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
