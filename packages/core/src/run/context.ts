import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { makePrivateFolder, taskArtifactFolder } from '#disk';
import type { Command, CommandResult } from '../process/command';
import type { EngineCommandOptions } from '../process/commands';
import { loadProcessRuntime } from '../process/load-runtime';
import type { EngineContext, Logger, LogLevel, TaskContext, Values } from '../task';
import type { Session } from './session';

/** What a task sees of its run. The members are lazy, because most tasks use few of them. */
export class Context implements EngineContext {
  /** The measurements of the commands run so far. */
  readonly commands: Pick<CommandResult, 'metrics'>[] = [];
  #session: Session;
  #artifactsDir?: string;

  constructor(
    session: Session,
    readonly taskId: string,
    readonly signal: AbortSignal,
  ) {
    this.#session = session;
  }

  get runId() {
    return this.#session.runId;
  }

  get cwd() {
    return this.#session.cwd;
  }

  get env() {
    return this.#session.env;
  }

  get inputs() {
    return this.#session.inputs;
  }

  get results() {
    return this.#session.state.results;
  }

  get tree() {
    const { runTree } = this.#session;
    return runTree?.forTask();
  }

  get resumption() {
    const suspended = this.#session.state.suspended.get(this.taskId);
    return suspended && { carried: suspended.carried, answer: this.#session.options.answer };
  }

  get artifactsDir(): string {
    const { storage } = this.#session;
    return (this.#artifactsDir ??= storage
      ? makePrivateFolder(taskArtifactFolder(storage.folder, this.taskId))
      : mkdtempSync(join(tmpdir(), 'knack-artifacts-')));
  }

  get logger(): Logger {
    const session = this.#session;
    const at = (level: LogLevel) => (message: string, fields?: Values) => {
      const log = session.commands?.logOf(this.taskId);
      log?.write(`[${level}] ${session.scrubber.text(String(message))}\n`);
      log?.close();
      session.log(level, String(message), this.taskId, fields);
    };
    return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
  }

  // A property, so that it still works once destructured.
  readonly run = async (command: Command, options: EngineCommandOptions = {}): Promise<CommandResult> => {
    const { CommandError, succeeded } = loadProcessRuntime();
    const result = await this.#session.ownCommands().run(this.taskId, this.signal, command, options);
    this.commands.push({ metrics: result.metrics });
    if (options.reject !== false && !succeeded(result, options.exitCodes)) throw new CommandError(result);
    return result;
  };
}

/** The same context with some members replaced. Spreading would drop the lazy ones. */
export function extendContext<Extra extends object>(context: TaskContext, extra: Extra): TaskContext & Extra {
  return new Proxy(context, {
    get: (target, key) => Reflect.get(key in extra ? extra : target, key) as unknown,
  }) as TaskContext & Extra;
}
