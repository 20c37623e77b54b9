// Runs the checks of the projects that a branch affects. Nx chooses them, so each edit widens the choice by itself.
import type { NxTask } from '#diagnose';
import { lastProjectGraph } from '#disk';
import { idOf, tasksBefore } from '../nx/graph';
import { type NxSite, startNx } from '../nx/start';
import { runOf, runTargets, startForTasks, type TaskRun } from '../nx/targets';
import { type AffectedPlan, wordsOfGroup } from './plan';

export const FORMAT_CHECK = 'nx format:check';

export interface AffectedRequest {
  plan: AffectedPlan;
  /** Absent for all projects. */
  base?: string;
  flags: string[];
  /** These must run, if nothing that they wait for fails. */
  also?: readonly NxTask[];
}

/** Gives a run for each task that ended. If Nx itself fails, that is a run with no task. */
export async function runAffected(request: AffectedRequest, given: NxSite): Promise<TaskRun[]> {
  const { plan, base, flags, also = [] } = request;
  // With a head, Nx would leave out uncommitted work, and the run's edits are that.
  const site = {
    workspace: given.workspace,
    context: given.context,
    env: { ...given.env, NX_HEAD: undefined, NX_BASE: undefined },
  };
  const runs = new Map<string, TaskRun>();
  for (const group of plan.groups) {
    const found = await runCommand([...wordsOfGroup(group, base), ...flags], site);
    for (const run of found) if (!runs.get(run.command)?.exitCode) runs.set(run.command, run);
    if (found.some(({ task }) => !task)) return [...runs.values()];
  }

  const graph = lastProjectGraph(site.workspace, site.context.env);
  const hasFailed = (task: NxTask) => !!runs.get(`nx run ${idOf(task)}`)?.exitCode;
  const missing = also.filter(
    (task) => !runs.has(`nx run ${idOf(task)}`) && !tasksBefore(graph, task).some(hasFailed),
  );
  const more = await runAgain(missing, request, site);
  return [...runs.values(), ...more, ...(plan.checksFormat ? [await checkFormat(base, site)] : [])];
}

/** Runs tasks that have run before. One that the project no longer has fails. */
export async function runAgain(
  tasks: readonly NxTask[],
  { plan, flags }: AffectedRequest,
  site: NxSite,
): Promise<TaskRun[]> {
  const refs = tasks.map((task) => {
    const { configuration } = plan.groups.find(({ targets }) => targets.includes(task.target)) ?? {};
    return { ...task, configuration };
  });
  const results = await runTargets(refs, site, flags);
  return results.flatMap((result, index): TaskRun[] => {
    const task = tasks[index] as NxTask;
    if (result.status === 'blocked') return result.by;
    if (result.status !== 'absent') return [result.run];
    const output = `error: ${task.project} had the target "${task.target}" when the run began, and has it no longer.`;
    return [{ task, command: `nx run ${idOf(task)}`, exitCode: 1, output, durationMs: 0 }];
  });
}

export async function runCommand(words: string[], site: NxSite): Promise<TaskRun[]> {
  const { nx, tasks } = await startForTasks(words, site);
  site.context.signal.throwIfAborted();
  const graph = lastProjectGraph(site.workspace, site.context.env);
  const runs = tasks.map((task) => {
    // A printed heading ends in the configuration.
    const targets = graph.find(({ name }) => name === task.project)?.targets ?? {};
    const bare = task.target.replace(/:[^:]*$/, '');
    const isConfigured = !Object.hasOwn(targets, task.target) && Object.hasOwn(targets, bare);
    return runOf(isConfigured ? { ...task, target: bare } : task);
  });
  const isExplained = !nx.cutOff && (nx.exitCode === 0 || tasks.some(({ passed }) => !passed));
  if (isExplained) return runs;
  const exitCode = nx.cutOff ? null : nx.exitCode;
  return [
    ...runs,
    {
      command: `nx ${words[0]}`,
      exitCode,
      output: nx.startError ?? nx.output,
      durationMs: nx.metrics.wallMs,
    },
  ];
}

export async function checkFormat(base: string | undefined, site: NxSite): Promise<TaskRun> {
  const { exitCode, output, metrics } = await startNx(
    ['format:check', base ? `--base=${base}` : '--all'],
    site,
  );
  return { command: FORMAT_CHECK, exitCode, output, durationMs: metrics.wallMs };
}
