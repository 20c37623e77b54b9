import type { ExecutorContext, Task, TaskGraph } from '@nx/devkit';
import { trapSignals } from '#core';
import { noteDotenv } from '#diagnose';
import { locate, Refusal } from '#disk';
import {
  type BatchResult,
  type Pipeline,
  type PipelineOptions,
  renderBrief,
  renderFixes,
  renderResults,
  runPipelines,
} from '#pipeline';
import { oneLine, styleFor, withoutCiCommands } from '#terminal';
import { reviveUndo } from '#workflow';
import { BASE, HASHED_AT, MANY, PARALLEL } from '../../inference/variables';
import { refuseMixing } from '../mixing';
import { refusalOf } from '../refusal';
import { isFolded, type TargetResult } from '../report';
import { ownTask } from '../task-graph';
import { showStages } from './progress';
import { translator } from './request';

/** As in Nx. */
const DEFAULT_PARALLEL = 3;

export async function* batch(
  graph: TaskGraph,
  options: Record<string, PipelineOptions>,
  _: unknown,
  context: ExecutorContext,
) {
  const startTime = Date.now();
  const tasks = Object.values(graph.tasks);
  for (const { id, ...verdict } of await perform(tasks, options, context, { alone: false }))
    yield { task: id, result: { ...verdict, startTime, endTime: Date.now() } };
}

export default async function single(options: PipelineOptions, context: ExecutorContext) {
  const task = ownTask(context);
  const [verdict] = await perform([task], { [task.id]: options }, context, { alone: true });
  process.stdout.write(verdict?.terminalOutput ?? '');
  return { success: verdict?.success ?? false };
}

async function perform(
  tasks: Task[],
  options: Record<string, PipelineOptions>,
  context: ExecutorContext,
  { alone }: { alone: boolean },
): Promise<TargetResult[]> {
  const translate = translator(context);
  const refused: TargetResult[] = [];
  const sound = new Map<Task, Pipeline>();
  for (const task of tasks) {
    try {
      sound.set(task, translate(task, options[task.id] ?? {}));
    } catch (error) {
      refused.push(refusal(task, error));
    }
  }
  if (sound.size === 0) return refused;
  try {
    const outcome = await run([...sound.values()], context);
    const withTasks = alone || isFolded() || (tasks.length === 1 && !process.env[MANY]);
    return [...refused, ...deliver([...sound.keys()], outcome, withTasks)];
  } catch (error) {
    return [...refused, ...[...sound.keys()].map((task) => refusal(task, error))];
  }
}

async function run(pipelines: Pipeline[], context: ExecutorContext): Promise<BatchResult> {
  const { env, stdout } = process;
  if (pipelines.some(({ fixes }) => fixes.length > 0) && env.NX_SKIP_NX_CACHE !== 'true') {
    const { taskGraph, projectGraph } = context;
    const ours = Object.values(taskGraph?.tasks ?? {}).filter(
      ({ target }) =>
        projectGraph.nodes[target.project]?.data.targets?.[target.target]?.executor === 'nx-knack:pipeline',
    );
    const mixed = refuseMixing(ours, context);
    if (mixed) throw new Refusal(mixed);
  }
  const place = locate(context.root);
  noteDotenv(place.workspace);
  const parallel =
    Number(env[PARALLEL]) ||
    Number(env.NX_PARALLEL) ||
    context.nxJsonConfiguration.parallel ||
    DEFAULT_PARALLEL;
  const hashedAt = Number(env[HASHED_AT]) || performance.timeOrigin;
  const base = env[BASE] || env.NX_BASE || context.nxJsonConfiguration.defaultBase;
  // A terminal that has closed must not cut a rollback short.
  for (const stream of [stdout, process.stderr]) stream.on('error', () => {});
  const trap = trapSignals();
  const { onEvent, onWait, stop } = showStages(stdout, place);
  try {
    return await runPipelines(
      { place, pipelines, parallel, hashedAt, base },
      { signal: trap.signal, onEvent, onWait, revive: (execution) => reviveUndo(execution, place) },
    );
  } finally {
    stop();
    trap.release();
  }
}

/**
 * `run-many` hides the output of tasks that passed, so the table goes to our own stdout. Where that is what
 * gets hidden, or is itself the task's output, each task carries its own table.
 */
function deliver(
  tasks: Task[],
  { results, fixed, stopped, notes }: BatchResult,
  withTasks: boolean,
): TargetResult[] {
  const style = styleFor(process.stdout);
  const ending =
    notes.map((note) => `Note: ${oneLine(note)}\n`).join('') +
    (fixed ? renderFixes(fixed) : '') +
    (stopped ? `Not finished: ${oneLine(stopped)}\n` : '');
  if (!withTasks) process.stdout.write(withoutCiCommands(`\n${renderResults(results, style)}${ending}`));
  return results.map((result, index) => ({
    id: tasks[index]?.id ?? '',
    success: result.status === 'passed',
    terminalOutput: withTasks
      ? withoutCiCommands(renderResults([result], style) + (index === results.length - 1 ? ending : ''))
      : renderBrief(result),
  }));
}

function refusal({ id }: Task, error: unknown): TargetResult {
  return { id, success: false, terminalOutput: refusalOf(error) };
}
