import type { EngineTask, TaskContext, Values } from '#core';
import { sha256 } from '#disk';
import { holds, renderData } from '../expression/evaluate';
import { resolveInputs } from '../fields/inputs';
import { milliseconds } from '../fields/schemas';
import type { Definition, TaskEntry } from '../file/definition';
import { compileForeach, compileItemChecks, hasItemChecks } from './foreach';
import type { PreparedJob } from '../job/prepare';
import { type Frame, lookupIn, narrow } from './frame';
import { compileTask, type Level } from './task';
import { compileChecks } from './verify';

export function outermostLevel(prepared: PreparedJob): Level {
  const { definition, inputs, job } = prepared;
  const frame: Frame = {
    job: { folder: job.folder, project: job.project, base: job.base },
    prefix: '',
    inputs,
    env: {},
    cwd: '',
  };
  return {
    prepared,
    definition,
    prefix: '',
    key: sha256(JSON.stringify([inputs, definition.settings.env, ...(job.base ? [job.base] : [])])),
    frame: (context) => narrow(frame, definition.settings, context),
    budgets: [{ prefix: '', budget: definition.settings.budget }],
  };
}

/** The checks of the items that a job's work has kept, for another run. Their context needs that work's `results`. */
export function itemChecksOf(prepared: PreparedJob, first: string[] = []): EngineTask[] {
  if (!hasItemChecks(prepared.definition)) return [];
  return compileItemChecks(compileTasks(outermostLevel(prepared), []), first);
}

/** The tasks of a level, and of the workflows nested in it. Its roots come after `first`. */
export function compileTasks(level: Level, first: string[]): EngineTask[] {
  return level.definition.tasks.flatMap((entry) => {
    const needs = entry.needs.length > 0 ? entry.needs.map((need) => level.prefix + need) : first;
    if (entry.spec.foreach) return compileForeach(entry, entry.spec.foreach, level, needs);
    return entry.loaded?.nested
      ? compileNested(entry, entry.loaded.nested, level, needs)
      : compileTask(entry, level, needs);
  });
}

export function nestLevel(entry: TaskEntry, definition: Definition, outer: Level): Level {
  const { spec } = entry;
  const { with: given = {} } = spec as { with?: Values };
  const prefix = `${outer.prefix}${entry.id}/`;
  const limitMs = spec.timeout === undefined ? Infinity : milliseconds(spec.timeout);
  let startedAt: number | undefined;

  return {
    prepared: outer.prepared,
    definition,
    prefix,
    key: sha256(JSON.stringify([outer.key, given, spec.env, spec.cwd, definition.settings.env])),
    frame(context: TaskContext) {
      const around = narrow(outer.frame(context), spec, context);
      const inputs = resolveInputs(
        definition.settings.inputs,
        renderData(given, lookupIn(around, context)) as Values,
        definition.shown,
      );
      return narrow({ ...around, prefix, inputs }, definition.settings, context);
    },
    enabled(context) {
      startedAt ??= performance.now();
      return (
        (outer.enabled?.(context) ?? true) && holds(spec.if ?? true, lookupIn(outer.frame(context), context))
      );
    },
    remainingMs: () =>
      Math.min(
        limitMs - (performance.now() - (startedAt ?? performance.now())),
        outer.remainingMs?.() ?? Infinity,
      ),
    retry: spec.retry ?? outer.retry,
    budgets: [...outer.budgets, { prefix, budget: definition.settings.budget }],
  };
}

function compileNested(
  entry: TaskEntry,
  definition: Definition,
  outer: Level,
  needs: string[],
): EngineTask[] {
  const level = nestLevel(entry, definition, outer);
  const tasks = compileTasks(level, needs);
  const inner = [
    ...tasks,
    ...compileChecks(
      level,
      tasks.map(({ id }) => id),
    ),
  ];
  for (const task of inner) task.priority ??= entry.spec.priority;

  const end = compileTask(
    entry,
    outer,
    inner.map(({ id }) => id),
  );
  end.fingerprint = sha256(JSON.stringify([end.fingerprint, definition.settings.outputs])).slice(0, 16);
  end.execute = (context) => ({
    outputs: renderData(definition.settings.outputs ?? {}, lookupIn(level.frame(context), context)) as Values,
  });
  return [...inner, end];
}
