import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { digest } from '#diagnose';
import { describeCommand, hasCode, messageOf, taskLogFile } from '#disk';
import type { Session } from '../run/session';
import type { CommandOptions } from '../task';
import { type Command, type CommandResult, launch } from './command';
import { endProcesses } from './end';
import { mergeEnvironments } from './keys';
import { LogFile } from './log-file';
import { noteSecrets } from './secrets';
import { identify, isSurelyAlive } from './table';

const SIGNAL_LAG_MS = 500;

/** A command ran, or tried to, and did not succeed. */
export class CommandError extends Error {
  override name = 'CommandError';
  private madeDigest?: string;

  constructor(readonly result: CommandResult) {
    const { command, exitCode, signal, startError } = result;
    const [first = '', ...more] = command.trim().split('\n');
    const ending = signal ? `was ended by ${signal}` : `exited with code ${exitCode}`;
    super(
      `\`${first}${more.length > 0 ? ' ...' : ''}\` ${startError ? `could not start: ${startError}` : ending}`,
    );
  }

  /** What it printed, cut down to the errors. */
  get digest(): string {
    const { command, exitCode, output } = this.result;
    return (this.madeDigest ??= output.trim() && digestOf({ command, exitCode, output }));
  }
}

/** The parsers load on first use, and the command may have deleted them along with `node_modules`. */
function digestOf(run: Parameters<typeof digest>[0]): string {
  try {
    return digest(run);
  } catch (error) {
    if (!hasCode(error, 'MODULE_NOT_FOUND', 'ENOENT')) throw error;
    return run.output.slice(-2000);
  }
}

export interface EngineCommandOptions extends CommandOptions {
  /** How to name the command in logs and messages, where that differs from what the shell is given. */
  label?: string;
  /** Ends the command, as the task's own signal does. */
  signal?: AbortSignal;
  /** The agents' keys that it inherits, by the names of their variables. Default: none. */
  keys?: readonly string[] | 'all';
  /** Gets all of stdout as it arrives, unscrubbed. Must not throw. */
  onStdout?(chunk: string): void;
  /** The result's `output` is to be diagnosed, so it keeps its middle too. */
  keepsAllOutput?: boolean;
}

export function succeeded(result: CommandResult, exitCodes: readonly number[] = [0]): boolean {
  return !result.cutOff && result.exitCode !== null && exitCodes.includes(result.exitCode);
}

function wasToldToEnd({ signal, exitCode }: CommandResult): boolean {
  return ['SIGINT', 'SIGTERM', 'SIGHUP'].includes(signal ?? '') || [129, 130, 143].includes(exitCode ?? 0);
}

/** Owns every process that a run starts. */
export class Commands {
  /** Process groups that may still have members, each with its task. */
  private readonly groups = new Map<number, string>();
  private readonly owners = new Map<string, string>();
  private readonly logs = new Map<string, LogFile>();

  constructor(private readonly session: Session) {}

  async run(
    task: string,
    taskSignal: AbortSignal,
    command: Command,
    options: EngineCommandOptions,
  ): Promise<CommandResult> {
    const signal = options.signal ? AbortSignal.any([taskSignal, options.signal]) : taskSignal;
    signal.throwIfAborted();
    const { session } = this;
    const env = mergeEnvironments(session.env, options.env, options.keys);
    noteSecrets(options.env ?? {});
    const { scrubber } = session;
    const cwd = resolve(session.cwd, options.cwd ?? '.');
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
      throw new Error(`The folder ${cwd} does not exist.`);
    const label = options.label ?? describeCommand(command);
    const log = this.logOf(task);
    log?.write(`$ ${scrubber.text(label)}\n`);

    // A command can act, and we can die, before its process is on record.
    if (session.storage) session.mention({ type: 'command-starting' });
    const result = await launch(command, {
      cwd,
      env,
      input: options.input,
      signal,
      owner: this.ownerOf(task),
      scrubber,
      onOutput: (text) => log?.write(text),
      onStdout: options.onStdout,
      keepsAllOutput: options.keepsAllOutput,
      onStart: (pid) => {
        this.groups.set(pid, task);
        if (session.storage) session.mention({ type: 'process-started', process: identify(pid) });
      },
      onExit: (pid, lingers) => {
        if (!lingers) this.groups.delete(pid);
      },
    });
    log?.close();
    // One Ctrl-C reaches each process in its own time, and our signal may come after the command's.
    if (!result.cutOff && wasToldToEnd(result))
      await sleep(SIGNAL_LAG_MS, undefined, { signal }).catch(() => {});
    return { ...result, command: scrubber.text(label) };
  }

  logOf(task: string): LogFile | undefined {
    const { storage } = this.session;
    if (storage && !this.logs.has(task)) {
      this.logs.set(
        task,
        new LogFile(taskLogFile(storage.folder, task), (error) => this.session.logLost(error)),
      );
    }
    return this.logs.get(task);
  }

  /** Ends all that a task started, so that no part of one attempt overlaps the next. */
  async endTask(task: string): Promise<void> {
    const owner = this.owners.get(task);
    if (owner)
      await this.end(
        [...this.groups].filter(([, id]) => id === task).map(([group]) => group),
        owner,
      );
  }

  /** Ends what successful commands left in the background. A daemon, which has its own session, lives on. */
  async endLingering(): Promise<void> {
    if (this.groups.size > 0) await this.end([...this.groups.keys()]);
  }

  /** Ends everything the run started, in this process or in one that died. */
  async endAll(): Promise<void> {
    const { state, runId } = this.session;
    const recorded = state.processes.filter(isSurelyAlive).map(({ pid }) => pid);
    if (this.owners.size + state.processes.length + state.running.size === 0) return;
    await this.end([...this.groups.keys(), ...recorded], `${runId}:`);
  }

  close(): void {
    for (const log of this.logs.values()) log.close();
  }

  private ownerOf(task: string): string {
    const owner = this.owners.get(task) ?? `${this.session.runId}:${this.owners.size}:`;
    this.owners.set(task, owner);
    return owner;
  }

  private async end(groups: number[], owner?: string): Promise<void> {
    try {
      await endProcesses({ groups, owner });
    } catch (error) {
      this.session.log('warn', messageOf(error));
    }
    for (const group of groups) this.groups.delete(group);
  }
}
