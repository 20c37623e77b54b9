import type { ExecutorContext, TaskGraph } from '@nx/devkit';
import { type Invocation, invoke, PROBE, produceIfNested } from '#batch';
import { type Host, outlastingRestart } from '#checks';
import { trapSignals } from '#core';
import { noteDotenv } from '#diagnose';
import { appendJsonLines, locate, Refusal, type WorkspacePaths } from '#disk';
import { showProgress } from '#report';
import { parseBudgetFlag } from '#workflow';
import { CACHE_HELD, HASHED_AT, PARALLEL } from '../inference/variables';
import { refuseMixing } from './mixing';
import { refusalOf } from './refusal';
import { reportPlan, reportRun, type TargetResult } from './report';
import { type ExecutorOptions, relate, type Request, translate, type Translated } from './request';
import { ownTask } from './task-graph';

type Verdicts = Map<string, Omit<TargetResult, 'id'>>;

/** The two forms of an executor. Nx picks the batch unless it is told not to. */
export function executorsFor({ proposeOnly }: { proposeOnly: boolean }) {
  return {
    async *batch(
      graph: TaskGraph,
      options: Record<string, ExecutorOptions>,
      _: unknown,
      context: ExecutorContext,
    ) {
      const startTime = Date.now();
      const requests = Object.values(graph.tasks).map((task) => ({ task, options: options[task.id] ?? {} }));
      for (const [task, verdict] of await perform(requests, proposeOnly, context)) {
        yield { task, result: { ...verdict, startTime, endTime: Date.now() } };
      }
    },
    async single(options: ExecutorOptions, context: ExecutorContext): Promise<{ success: boolean }> {
      const task = ownTask(context);
      const [verdict] = (await perform([{ task, options }], proposeOnly, context)).values();
      process.stdout.write(verdict?.terminalOutput ?? '');
      return { success: verdict?.success ?? false };
    },
  };
}

async function perform(
  requests: Request[],
  proposeOnly: boolean,
  context: ExecutorContext,
): Promise<Verdicts> {
  const verdicts: Verdicts = new Map();
  const refuse = (ids: string[], error: unknown) => {
    const refusal = refusalOf(error);
    ids.forEach((id, index) =>
      verdicts.set(id, {
        success: false,
        terminalOutput: index === 0 ? refusal : `Not run: see ${ids[0]}.\n`,
      }),
    );
  };
  const misses = process.env[PROBE];
  if (misses) {
    appendJsonLines(
      misses,
      requests.map(({ task }) => ({ project: task.target.project })),
    );
    return new Map(
      requests.map(({ task }) => [task.id, { success: false, terminalOutput: 'Not in the cache.\n' }]),
    );
  }

  const place = locate(context.root);
  noteDotenv(place.workspace);
  const sound: Translated[] = [];
  for (const request of requests) {
    await translate(request, proposeOnly, place, context).then(
      (one) => sound.push(one),
      (error) => refuse([request.task.id], error),
    );
  }
  relate(sound, context);
  try {
    const work = () => carryOut(sound, invocationOf(sound, place, context), context);
    const results = sound.length > 0 ? await outlastingRestart(context.root, process.env, work) : [];
    const taskIds = new Map(sound.map(({ projectRun, request }) => [projectRun.id, request.task.id]));
    for (const { id, ...verdict } of results) verdicts.set(taskIds.get(id) ?? id, verdict);
  } catch (error) {
    refuse(
      sound.map(({ request }) => request.task.id),
      error,
    );
  }
  return verdicts;
}

function invocationOf(
  all: Translated[],
  place: WorkspacePaths,
  { taskGraph, nxJsonConfiguration }: ExecutorContext,
): Invocation {
  const { env } = process;
  const others = Object.values(taskGraph?.tasks ?? {}).flatMap(({ outputs }) => outputs);
  return {
    name: [...new Set(all.map(({ definition }) => definition.name))].join(', '),
    place,
    members: all.map(({ projectRun }) => projectRun),
    inputs: Object.fromEntries(all.map(({ projectRun, inputs }) => [projectRun.id, inputs])),
    budget: parseBudgetFlag(all.map(({ request }) => request.options.budget).find(Boolean)),
    options: {
      rollback: all.some(({ request }) => request.options.rollback === false) ? false : undefined,
      cachedOnly: all.some(({ request }) => request.options.cachedOnly) || undefined,
      skipCache: env.NX_SKIP_NX_CACHE === 'true' && !env[CACHE_HELD],
      parallel: Number(env[PARALLEL]) || Number(env.NX_PARALLEL) || nxJsonConfiguration.parallel,
      hashed: {
        at: Number(env[HASHED_AT]) || performance.timeOrigin,
        outputs: others.filter((path) => !/^(!|\.\.|\/)/.test(path)),
      },
    },
  };
}

async function carryOut(
  all: Translated[],
  invocation: Invocation,
  context: ExecutorContext,
): Promise<TargetResult[]> {
  const { place } = invocation;
  if (all.some(({ request }) => request.options.dryRun)) return reportPlan(invocation);
  const editing = all
    .filter(({ definition }) => definition.settings.edits !== false)
    .map(({ request }) => request.task);
  const mixed = process.env.NX_SKIP_NX_CACHE === 'true' ? undefined : refuseMixing(editing, context);
  if (mixed) throw new Refusal(mixed);

  // A terminal that has closed must not cut a rollback short.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  const trap = trapSignals();
  const progress = showProgress(process.stdout, place);
  const env = process.env[CACHE_HELD] ? { NX_SKIP_NX_CACHE: undefined, [CACHE_HELD]: undefined } : {};
  const host: Host = { signal: trap.signal, onEvent: progress.onEvent, onWait: progress.onWait, env };
  try {
    const faults = await produceIfNested(invocation, host);
    if (faults)
      return [...faults].map(([id, fault]) => ({
        id,
        success: fault === undefined,
        terminalOutput: `${fault ?? 'Proposed.'}\n`,
      }));
    const { runId } = await invoke(invocation, host);
    progress.stop();
    return await reportRun(invocation, runId);
  } finally {
    progress.stop();
    trap.release();
  }
}
