import { type Check, notingInstalls, Round } from '#checks';
import { InputError } from '#config';
import { type EngineContext, type EngineTask, hideKeys, type TaskContext, wasCutOff } from '#core';
import { sha256 } from '#disk';
import type { WorkflowBudget } from '../agents/budgets';
import { holds } from '../expression/evaluate';
import { milliseconds, type StepFields, type TaskFields } from '../fields/schemas';
import {
  type CheckEntry,
  type Definition,
  type Loaded,
  runsChecks,
  type TaskEntry,
} from '../file/definition';
import { mustPassFirst } from '../file/owned-checks';
import { hashFiles, type PreparedJob, sourcesOf } from '../job/prepare';
import { commandKind } from '../kinds/command';
import type { Step } from '../kinds/kind';
import { contextIn, type Frame, lookupIn, narrow, workspaceOf } from './frame';
import { siteOf } from './site';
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
  /** Its own, and those of the workflows around it. */
  budgets: WorkflowBudget[];
}

export function compileTask(entry: TaskEntry | CheckEntry, level: Level, needs: string[]): EngineTask {
  const { kind } = entry;
  const spec = entry.spec as Partial<TaskFields>;
  const { prefix, enabled } = level;
  const { description, timeout, retry = level.retry, priority, tags, irreversible, ...effective } = spec;
  const bound = spec.if === false ? undefined : bind(entry, level.prepared);
  const loaded: Loaded = entry.loaded ?? { files: [] };
  const frameOf = (context: TaskContext) => narrow(level.frame(context), spec, context);
  const stepOf = (context: EngineContext) => stepFor(entry, level, bound, context);
  const condition = (context: TaskContext) => isDue(entry, level, context);
  return {
    id: prefix + entry.id,
    type: kind.key,
    description: description ?? kind.describe(spec).trim().split('\n')[0],
    needs,
    priority,
    tags,
    exclusive: kind.exclusive,
    namesEdits:
      kind.namesEdits && !isReadOnly(level) && level.prepared.definition.settings.isolation !== 'none',
    irreversible: irreversible ?? loaded.irreversible,
    fingerprint: sha256(JSON.stringify([level.key, effective, bound, hashFiles(loaded.files)])).slice(0, 16),
    condition: enabled || spec.if !== undefined ? condition : undefined,
    retry: retryOf(retry),
    get timeoutMs() {
      return timeoutOf(entry, level);
    },
    approval: kind.approval && ((context) => kind.approval?.(spec, stepOf(context)) ?? ''),
    undoPlan:
      spec.undo !== undefined || kind.undoPlan
        ? (context) =>
            undoPlanOf(frameOf(context), spec.undo, kind.key, kind.undoPlan?.(spec, stepOf(context)))
        : undefined,
    async execute(context) {
      try {
        const step = stepOf(context);
        return await notingInstalls(step.site, () => kind.execute(spec, step));
      } catch (error) {
        return {
          error,
          rollbackData: spec.undo !== undefined && !kind.undoPlan && wasCutOff(error) ? null : undefined,
        };
      }
    },
  };
}

export function compileCheck(entry: CheckEntry, level: Level, needs: string[]): EngineTask {
  return compileTask(entry, withoutAgentKeys(level), needs);
}

/** Some checks, for a task to run whenever it likes. */
export function roundOf(entries: readonly CheckEntry[], outer: Level, context: EngineContext): Round {
  const level = withoutAgentKeys(outer);
  const checks = entries.map((entry): Check => {
    const { kind, spec } = entry;
    const name = nameOf(entry);
    const bound = spec.if === false ? undefined : bind(entry, level.prepared);
    return {
      name,
      script: kind === commandKind ? String(bound) : name,
      settings: JSON.stringify([settingsOf(entry), bound]),
      isCommand: kind.key !== 'nx' && kind.key !== 'affected',
      sharesNx: kind.key === 'nx',
      onlyNew: spec.onlyNew,
      isDue: () => isDue(entry, level, context),
      timeoutMs: () => timeoutOf(entry, level),
      planIn(within) {
        if (!kind.check) throw new Error(`A ${kind.key} cannot be part of a round.`);
        const step = stepFor(entry, level, bound, within);
        return { plan: kind.check(spec, step), site: step.site };
      },
    };
  });
  const frame = level.frame(context);
  const site = siteOf(level.prepared, workspaceOf(frame, context), contextIn(frame, context), context);
  return new Round(checks, context, site);
}

export function nameOf({ kind, spec }: CheckEntry): string {
  return kind.describe(spec).trim();
}

/** All that decides how a check runs, but for the names of its targets. */
export function settingsOf({ spec }: CheckEntry): string {
  const {
    nx,
    id,
    before,
    description,
    if: condition,
    ...settings
  } = spec as CheckEntry['spec'] & { nx?: string[] };
  return JSON.stringify(settings);
}

/** A check is not given the agents' keys, unless the workflow passes one on in `env`. */
function withoutAgentKeys(level: Level): Level {
  const hidden = hideKeys();
  const frame: Level['frame'] = (context) => {
    const around = level.frame(context);
    return { ...around, env: { ...hidden, ...around.env } };
  };
  return { ...level, frame };
}

export function stepFor(
  entry: TaskEntry | CheckEntry,
  level: Level,
  bound: unknown,
  context: EngineContext,
): Step {
  const { prepared, definition } = level;
  const { spec } = entry;
  const frame = narrow(level.frame(context), spec, context);
  const own = contextIn(frame, context);
  const workspace = workspaceOf(frame, context);
  const site = siteOf(prepared, workspace, own, context);
  return {
    context: own,
    lookup: lookupIn(frame, context),
    loaded: entry.loaded ?? { files: [] },
    bound,
    workspace,
    site,
    place: prepared.place,
    config: prepared.config,
    job: prepared.job,
    get tree() {
      return site.tree;
    },
    writes: prepared.writes,
    get sources() {
      return sourcesOf(prepared);
    },
    get isChecked() {
      return runsChecks(prepared.definition) || ('checks' in entry && entry.checks !== undefined);
    },
    readOnly: isReadOnly(level),
    moveInto: (copy) =>
      Object.assign(stepFor(entry, level, bound, copy.enter(context)), { isBesideRun: true }),
    budgets: level.budgets,
    resumption: context.resumption,
    checks() {
      const checks = ('checks' in entry && entry.checks) || definition.verify;
      return roundOf(
        checks.filter((check) => !check.kind.comparative),
        level,
        context,
      );
    },
    otherChecks: () => roundOf(mustPassFirst(definition), level, context),
    commands: (names = []) =>
      names.map((command) => {
        const named = { command, env: spec.env, cwd: spec.cwd };
        return roundOf([{ id: command, kind: commandKind, spec: named, place: entry.place }], level, context);
      }),
    wants: (output) =>
      definition.references.some(
        ([root, task, member, name = output]) =>
          root === 'tasks' && task === entry.id && member === 'outputs' && name === output,
      ),
  };
}

function isReadOnly({ prepared, definition }: Level): boolean {
  return prepared.definition.settings.edits === false || definition.settings.edits === false;
}

function isDue({ spec }: TaskEntry | CheckEntry, level: Level, context: TaskContext): boolean {
  return (
    (level.enabled?.(context) ?? true) && holds(spec.if ?? true, lookupIn(level.frame(context), context))
  );
}

function timeoutOf({ spec }: TaskEntry | CheckEntry, level: Level): number | undefined {
  const ownMs = spec.timeout === undefined ? Infinity : milliseconds(spec.timeout);
  const limit = Math.min(ownMs, level.remainingMs?.() ?? Infinity);
  return limit === Infinity ? undefined : Math.max(1, Math.round(limit));
}

export function bind(entry: TaskEntry | CheckEntry, { job, config, folder, place }: PreparedJob): unknown {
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
