import { type EngineTask, sha256, type TaskContext, wasCutOff } from '#core';
import { InputError } from '#store';
import { holds } from '../expression/evaluate';
import { hashFiles, type PreparedJob } from '../job';
import type { Step } from '../kinds/kind';
import type { CheckEntry, Definition, Loaded, TaskEntry } from '../workflow/definition';
import { milliseconds, type StepFields, type TaskFields } from '../workflow/fields';
import { contextIn, type Frame, lookupIn, narrow, workspaceOf } from './frame';
import { undoPlanOf } from './undo';

/** The workflow that a task stands in: the outermost, or a nested one. */
export interface Level {
  prepared: PreparedJob;
  definition: Definition;
  prefix: string;
  /** Changes when anything that the level gives its tasks does. */
  key: string;
  frame(context: TaskContext): Frame;
  /** False if a `workflow` task around it is skipped. */
  enabled?(context: TaskContext): boolean;
  /** How long the `workflow` tasks around it leave it. */
  remainingMs?(): number;
  retry?: StepFields['retry'];
}

export function compileTask(entry: TaskEntry | CheckEntry, level: Level, needs: string[]): EngineTask {
  const { kind } = entry;
  const spec = entry.spec as Partial<TaskFields>;
  const { prepared, prefix, definition, enabled } = level;
  const { description, timeout, retry = level.retry, priority, tags, irreversible, ...effective } = spec;
  const bound = spec.if === false ? undefined : bind(entry, prepared);
  const loaded: Loaded = entry.loaded ?? { files: [] };
  const ownMs = timeout === undefined ? Infinity : milliseconds(timeout);

  const frameOf = (context: TaskContext) => narrow(level.frame(context), spec, context);
  const stepOf = (context: TaskContext, frame = frameOf(context)): Step => ({
    context: contextIn(frame, context),
    lookup: lookupIn(frame, context),
    loaded,
    bound,
    workspace: workspaceOf(frame, context),
    place: prepared.place,
    job: prepared.job,
    wants: (output) =>
      definition.references.some(
        ([root, task, member, name = output]) =>
          root === 'tasks' && task === entry.id && member === 'outputs' && name === output,
      ),
  });
  const condition = (context: TaskContext) =>
    (enabled?.(context) ?? true) && holds(spec.if ?? true, lookupIn(level.frame(context), context));

  return {
    id: prefix + entry.id,
    type: kind.key,
    description: description ?? kind.describe(spec).trim().split('\n')[0],
    needs,
    priority,
    tags,
    irreversible: irreversible ?? loaded.irreversible,
    fingerprint: sha256(JSON.stringify([level.key, effective, bound, hashFiles(loaded.files)])).slice(0, 16),
    condition: enabled || spec.if !== undefined ? condition : undefined,
    retry: retryOf(retry),
    get timeoutMs() {
      const limit = Math.min(ownMs, level.remainingMs?.() ?? Infinity);
      return limit === Infinity ? undefined : Math.max(1, Math.round(limit));
    },
    approval: kind.approval && ((context) => kind.approval?.(spec, stepOf(context)) ?? ''),
    undoPlan:
      spec.undo !== undefined || kind.undoPlan
        ? (context) =>
            undoPlanOf(frameOf(context), spec.undo, kind.key, kind.undoPlan?.(spec, stepOf(context)))
        : undefined,
    async execute(context) {
      try {
        return await kind.execute(spec, stepOf(context));
      } catch (error) {
        return {
          error,
          rollbackData: spec.undo !== undefined && !kind.undoPlan && wasCutOff(error) ? null : undefined,
        };
      }
    },
  };
}

function bind(entry: TaskEntry | CheckEntry, { job, config, folder, place }: PreparedJob): unknown {
  try {
    return entry.kind.bind?.(entry.spec, { place, config, folder, agent: job.agent });
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    throw new InputError(`${entry.place}: task "${entry.id}" cannot run: ${cause.message}`, { cause });
  }
}

function retryOf(retry: StepFields['retry']): EngineTask['retry'] {
  if (typeof retry !== 'object') return retry ? { times: retry } : undefined;
  const { times, factor, delay, maxDelay } = retry;
  const [delayMs, maxDelayMs] = [delay, maxDelay].map((text) =>
    text === undefined ? undefined : milliseconds(text),
  );
  return { times, factor, delayMs, maxDelayMs };
}
