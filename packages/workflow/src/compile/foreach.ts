// A task with `foreach` is one task to the engine, and does its items itself.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '#config';
import { type EngineContext, type EngineTask, scrubberFor, type TaskContext, type TaskOutcome } from '#core';
import { sha256 } from '#disk';
import { count } from '#terminal';
import { lookupIn } from './frame';
import { bind, compileTask, type Level, stepFor } from './task';
import { parseCondition, referencesIn } from '../expression/parse';
import { type Definition, definitionsIn, type TaskEntry } from '../file/definition';
import type { PreparedJob } from '../job/prepare';
import type { Foreach } from '../file/foreach';
import { describeBroken, findBrokenItems } from '../foreach/final-check';
import { ItemLog } from '../foreach/item-log';
import { ItemReads } from '../foreach/item-reads';
import { ItemWork } from '../foreach/item-work';
import { listItems } from '../foreach/list';
import { recheck } from '../foreach/recheck';
import { type ItemOutputs, Standing } from '../foreach/standing';
import { Waves } from '../foreach/waves';

const TYPE = 'foreach';
const CONCURRENCY = 4;

interface ForeachTask extends EngineTask {
  /** Checks the items that the task has kept. Absent if they have no checks. */
  checkKept?: EngineTask['execute'];
}

export function compileForeach(
  entry: TaskEntry,
  foreach: Foreach,
  level: Level,
  needs: string[],
): ForeachTask {
  const { prepared } = level;
  const { kind, spec } = entry;
  const agents =
    spec.if === false
      ? []
      : (kind.agents?.(spec, { config: prepared.config, agent: prepared.job.agent }) ?? []);
  if (agents.some(({ settings }) => settings.type === 'person'))
    throw new InputError(
      `${entry.place}: task "${entry.id}" cannot run: "foreach" cannot wait for a person. Name another agent.`,
    );

  // These are each item's own.
  const isOfItems =
    typeof spec.if === 'string' && referencesIn(parseCondition(spec.if)).some(([root]) => root === 'item');
  const whole = { ...spec, timeout: undefined, retry: 0, if: isOfItems ? undefined : spec.if };
  const task = compileTask({ ...entry, spec: whole }, level, needs);
  const check = (context: EngineContext) =>
    checkKept(entry, level, task, context).catch((error: unknown) => ({ error }));
  return Object.assign(task, {
    checkKept: entry.checks && check,
    type: TYPE,
    exclusive: true,
    execute: (context: EngineContext) =>
      doItems(entry, foreach, level, task, context).catch((error: unknown) => ({ error })),
  });
}

/** For each of these tasks whose items have checks, a check of the run that holds them to the final tree. */
export function compileItemChecks(tasks: readonly ForeachTask[], first: string[]): EngineTask[] {
  return tasks.flatMap(({ id, checkKept: execute }): EngineTask[] => {
    if (!execute) return [];
    const description = `the items of ${id}`;
    return [{ id: `${id} (items)`, description, role: 'check', needs: first, exclusive: true, execute }];
  });
}

export function hasItemChecks(definition: Definition): boolean {
  const tasks = definitionsIn(definition).flatMap((level) => level.tasks);
  return tasks.some(({ spec, checks }) => spec.foreach && checks);
}

/** Called when a run's edits are accepted. Says what is wrong, if some items are not done. */
export function concludeItems(
  tasks: readonly EngineTask[],
  prepared: PreparedJob,
  context: EngineContext,
): string | undefined {
  const shortfalls = tasks.flatMap((task) => {
    const result = context.results[task.id];
    if (task.type !== TYPE || result?.status !== 'succeeded') return [];
    const { done, failed, left } = result.outputs as unknown as ItemOutputs;
    const undone = failed.length + left.length;
    logOf(task, prepared, context).deliver(done, { isComplete: undone === 0 });
    return undone === 0
      ? []
      : `task "${task.id}" has not done ${undone} of ${count(done.length + undone, 'item')}`;
  });
  return shortfalls.length > 0
    ? `${shortfalls.join('; ')}. The others are kept. Run it again to do what is left`
    : undefined;
}

async function doItems(
  entry: TaskEntry,
  foreach: Foreach,
  level: Level,
  task: EngineTask,
  context: EngineContext,
): Promise<TaskOutcome> {
  const { spec } = entry;
  const { work, step, stepOf } = prepareItems(entry, level, context);
  const items = listItems(foreach, step).filter((item) => work.isDue(item));
  const log = logOf(task, level.prepared, context);
  const reads = new ItemReads(entry, step, ({ value }) => stepOf(value, context));
  const standing = new Standing(items, context.logger);
  const parts = { work, step, log, reads, standing };
  for (const [item, changes] of log.recall(items, (item) => reads.hash(item)))
    standing.kept.set(item, { changes, isRecalled: true });

  const width = widthOf(entry, level);
  const retries = typeof spec.retry === 'object' ? spec.retry.times : (spec.retry ?? 0);
  const waves = new Waves(parts, { width, retries });
  try {
    let due = items.filter((item) => !standing.kept.has(item));
    do {
      await waves.run(due);
      due = await recheck(parts, width);
    } while (due.length > 0);
  } catch (error) {
    if (context.signal.aborted && standing.kept.size > 0)
      context.logger.warn(
        `Task "${task.id}" had done ${count(standing.kept.size, 'item')}. The next run starts with those.`,
      );
    throw error;
  }

  const outputs = standing.toOutputs();
  log.deliver(outputs.done, { isComplete: false });
  const scrubber = scrubberFor(context.env, context.inputs);
  const report = join(context.artifactsDir, 'failed-items.json');
  writeFileSync(report, JSON.stringify(scrubber.value(standing.failures), null, 2));
  const tree = work.hasChecks ? step.tree.takeSnapshot().content : undefined;
  return { outputs: { ...outputs, log: scrubber.value(outputs.log), tree }, artifacts: [report] };
}

/** No item is dropped here, since the later tasks have built on its edits: the run fails. */
async function checkKept(
  entry: TaskEntry,
  level: Level,
  task: EngineTask,
  context: EngineContext,
): Promise<TaskOutcome> {
  const result = context.results[task.id];
  if (result?.status !== 'succeeded') return {};
  const outputs = result.outputs as unknown as ItemOutputs;
  // The time limit of a nested workflow has ended with that workflow.
  const { work, step } = prepareItems(entry, { ...level, remainingMs: undefined }, context);
  const broken = await findBrokenItems(outputs, { work, step, context }, widthOf(entry, level));
  if (broken.length === 0) return {};
  if (context.tree) logOf(task, level.prepared, context).withdraw(broken.map(({ item }) => item));
  return { error: describeBroken(broken) };
}

function prepareItems(entry: TaskEntry, level: Level, context: EngineContext) {
  const bound = bind(entry, level.prepared);
  const whole = { ...entry, spec: { ...entry.spec, env: undefined, cwd: undefined } };
  const frameOf = (item: string) => (within: TaskContext) => ({ ...level.frame(within), item });
  const lookupOf = (item: string) => lookupIn(frameOf(item)(context), context);
  const stepOf = (item: string, within: EngineContext) =>
    stepFor(entry, { ...level, frame: frameOf(item) }, bound, within);
  const work = new ItemWork(entry, context, { lookupOf, stepOf });
  return { work, step: stepFor(whole, level, bound, context), stepOf };
}

function widthOf({ kind, spec }: TaskEntry, { definition }: Level): number {
  // A repair and the guard take every change in the tree for their own item's.
  const isAlone = !spec.foreach?.writes || kind.exclusive || ('guard' in spec && spec.guard === true);
  return isAlone ? 1 : (definition.settings.concurrency ?? CONCURRENCY);
}

function logOf(
  { id, fingerprint }: EngineTask,
  { place, job }: PreparedJob,
  { runId, tree }: EngineContext,
): ItemLog {
  if (!tree) throw new Error('A workflow runs with snapshots.');
  const key = sha256(JSON.stringify([job.file, job.folder, id, fingerprint])).slice(0, 24);
  return new ItemLog({ stateDir: place.stateDir, key }, runId, tree);
}
