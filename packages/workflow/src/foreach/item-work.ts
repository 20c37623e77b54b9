// One item's turn at a task, and at its checks.
import { mkdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { AgentError, OverBudget } from '#agents';
import { listUnpassed, notingInstalls } from '#checks';
import {
  type EngineCommandOptions,
  type EngineContext,
  extendContext,
  type Logger,
  Scope,
  type TaskContext,
} from '#core';
import { isWithin } from '#disk';
import { holds, type Lookup, renderText } from '../expression/evaluate';
import { milliseconds } from '../fields/schemas';
import type { TaskEntry } from '../file/definition';
import type { Step } from '../kinds/kind';
import { describeError, describeFailedCheck } from './failures';
import { folderOf, type Item } from './list';

/** Why an item failed. After one that `isFinal`, no other could succeed. */
export interface Fault {
  reason: string;
  isFinal?: boolean;
  isOfChecks?: boolean;
}

export class ItemWork {
  constructor(
    private readonly entry: TaskEntry,
    private readonly context: EngineContext,
    private readonly compiled: {
      lookupOf(item: string): Lookup;
      stepOf(item: string, context: EngineContext): Step;
    },
  ) {}

  get hasChecks(): boolean {
    return this.entry.checks !== undefined;
  }

  isDue(item: Item): boolean {
    return holds(this.entry.spec.if ?? true, this.compiled.lookupOf(item.value));
  }

  /** What an item may change, as paths of the tree. Absent if that is all that the workflow may. */
  writesOf(item: Item): string[] | undefined {
    const writes = this.entry.spec.foreach?.writes;
    if (!writes) return undefined;
    const step = this.compiled.stepOf(item.value, this.context);
    const paths = writes.map((path) => posix.join(folderOf(step), renderText(path, step.lookup)));
    return paths.map((path) => path.replace(/^\.$|\/$/, ''));
  }

  /** Runs the task, and then the checks. */
  async perform(item: Item, { isAlone }: { isAlone: boolean }): Promise<Fault | undefined> {
    const { kind, spec } = this.entry;
    const limit = spec.timeout === undefined ? undefined : AbortSignal.timeout(milliseconds(spec.timeout));
    let error: unknown;
    try {
      const step = this.stepOf(item, limit);
      ({ error } = await notingInstalls(step.site, () => kind.execute(spec, step)));
    } catch (thrown) {
      error = thrown;
    }
    this.context.signal.throwIfAborted();
    if (limit?.aborted) return { reason: `timed out after ${spec.timeout}` };
    if (error === undefined || error === null) return kind.checks ? undefined : this.check(item, { isAlone });
    const isFinal = error instanceof OverBudget || (error instanceof AgentError && error.details.permanent);
    return { reason: describeError(error), isFinal };
  }

  /** An item that is alone may have changed the packages, and those are then installed first. */
  async check(item: Item, { isAlone = false } = {}): Promise<Fault | undefined> {
    if (!this.hasChecks) return undefined;
    try {
      const step = this.compiled.stepOf(item.value, this.contextOf(item));
      const { results } = await step.checks().run({ asItIs: !isAlone });
      this.context.signal.throwIfAborted();
      const [failed] = listUnpassed(results);
      return failed && { reason: describeFailedCheck(failed), isOfChecks: true };
    } catch (error) {
      this.context.signal.throwIfAborted();
      return { reason: describeError(error) };
    }
  }

  private stepOf(item: Item, limit?: AbortSignal): Step {
    const step = this.compiled.stepOf(item.value, this.contextOf(item, limit));
    const ofRun = new Scope(step.writes);
    const own = this.writesOf(item)?.filter((path) => ofRun.contains(path) && !isWithin('..', path));
    if (own) step.writes = own.map((base) => ({ base }));
    return step;
  }

  private contextOf({ number, value }: Item, limit?: AbortSignal): EngineContext {
    const { context } = this;
    const signal = limit ? AbortSignal.any([context.signal, limit]) : context.signal;
    const run: TaskContext['run'] = (command, options: EngineCommandOptions = {}) => {
      const limited: EngineCommandOptions = {
        ...options,
        signal: AbortSignal.any([signal, options.signal ?? signal]),
      };
      return context.run(command, limit ? limited : options);
    };
    const { logger } = context;
    // The steps of many items would drown the progress line, so they go to the log alone.
    const note = (message: string) => logger.debug(`${value}: ${message}`);
    const own: Logger = { ...logger, info: note, debug: note };
    return extendContext(context, {
      taskId: `${context.taskId}[${number}]`,
      signal,
      run,
      logger: own,
      get artifactsDir() {
        const folder = join(context.artifactsDir, String(number));
        mkdirSync(folder, { recursive: true });
        return folder;
      },
    });
  }
}
