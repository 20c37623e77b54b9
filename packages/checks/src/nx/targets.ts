// Runs targets in as few starts of Nx as can be, with a result for each.
import type { CommandResult } from '#core';
import { type NxTask, readNxOutput, type Run } from '#diagnose';
import { lastProjectGraph } from '#disk';
import { type Graph, idOf, tasksBefore } from './graph';
import { collectTaskResults, type NxTaskResult } from './mailbox';
import { describeRef, type TargetRef } from './refs';
import { type NxSite, startNx } from './start';

/** What one task printed. With no `task`, it is all that Nx printed. */
export interface TaskRun extends Run {
  task?: NxTask;
  durationMs: number;
  cached?: boolean;
}

export type TargetResult = { ref: TargetRef; command: string } & (
  | { status: 'passed' | 'failed'; run: TaskRun }
  /** Tasks that it depends on failed, and `waiting` tasks did not run for that. */
  | { status: 'blocked'; by: TaskRun[]; waiting: number }
  /** The project has no such target. */
  | { status: 'absent' }
);

/** Gives the results in the order of the targets. One that fails hides no other. */
export async function runTargets(
  refs: readonly TargetRef[],
  site: NxSite,
  args: readonly string[] = [],
): Promise<TargetResult[]> {
  const { workspace, context } = site;
  const results = new Map<TargetRef, TargetResult>();
  let cutOff: CommandResult | undefined;
  for (const batch of batchesOf(refs, lastProjectGraph(workspace, context.env))) {
    const words = [...wordsFor(batch), ...args];
    const byFolder = batch.some(({ project }) => project === undefined);
    const { nx, tasks } = cutOff
      ? { nx: cutOff, tasks: [] }
      : await startForTasks(words, { workspace, context, graphAt: site.graphAt, env: site.env, byFolder });
    if (nx.cutOff) cutOff = nx;
    const graph = lastProjectGraph(workspace, context.env);
    for (const ref of batch) results.set(ref, resultOf(ref, nx, tasks, graph));
  }
  return refs.map((ref) => results.get(ref) as TargetResult);
}

/** Runs one Nx command to its end, whatever fails, and gives the tasks that ended. */
export async function startForTasks(
  words: string[],
  site: NxSite,
): Promise<{ nx: CommandResult; tasks: NxTaskResult[] }> {
  const unbailed = { ...site, env: { ...site.env, NX_BAIL: undefined } };
  const { result: nx, tasks = tasksPrintedBy(nx) } = await collectTaskResults(site.workspace, words, () =>
    startNx(words, unbailed),
  );
  // A task that was ended with its Nx has not failed by itself.
  return { nx, tasks: nx.cutOff ? tasks.filter(({ passed }) => passed) : tasks };
}

/** `run-many` runs every target on every project, so targets share one only if that adds no task. */
function batchesOf(refs: readonly TargetRef[], graph: Graph): TargetRef[][] {
  const asked = new Set(refs.map(describeRef));
  const targetsOf = new Map(graph.map(({ name, targets }) => [name, targets]));
  const addsTask = (project = '', { target, configuration }: TargetRef) =>
    Object.hasOwn(targetsOf.get(project) ?? {}, target) &&
    !asked.has(describeRef({ project, target, configuration }));
  const isListable = ({ project, target }: TargetRef) =>
    project !== undefined && !`${project}${target}`.includes(',');
  const fits = (a: TargetRef, b: TargetRef) =>
    isListable(a) &&
    isListable(b) &&
    a.configuration === b.configuration &&
    (a.target === b.target ||
      a.project === b.project ||
      (graph.length > 0 && !addsTask(a.project, b) && !addsTask(b.project, a)));

  const batches: TargetRef[][] = [];
  for (const ref of refs) {
    const batch = batches.find((members) => members.every((member) => fits(member, ref)));
    if (batch) batch.push(ref);
    else batches.push([ref]);
  }
  return batches;
}

function wordsFor(batch: TargetRef[]): string[] {
  const [first] = batch;
  if (first && batch.length === 1) return ['run', describeRef(first)];
  const list = (key: 'target' | 'project') => [...new Set(batch.map((ref) => ref[key]))].join(',');
  const configuration = first?.configuration ? [`--configuration=${first.configuration}`] : [];
  return ['run-many', `--targets=${list('target')}`, `--projects=${list('project')}`, ...configuration];
}

/** For when our hook is not registered, or the daemon died before it ran. */
function tasksPrintedBy({ output, exitCode }: CommandResult): NxTaskResult[] {
  const printed = readNxOutput(output);
  // With no list of failures, a heading does not say how its task ended.
  if (exitCode !== 0 && !printed.concluded) return [];
  return printed
    .split()
    .map(({ failed, ...task }) => ({ ...task, passed: !failed, exitCode: Number(failed), durationMs: 0 }));
}

function resultOf(ref: TargetRef, nx: CommandResult, ended: NxTaskResult[], graph: Graph): TargetResult {
  const about = { ref, command: `nx run ${describeRef(ref)}` };
  const isTask = ({ project, target }: NxTask, task: NxTaskResult) =>
    // A heading ends in the configuration.
    task.project === project && (task.target === target || isConfigured(task, target, graph));

  const { project, target } = ref;
  const own = project === undefined ? undefined : ended.find((task) => isTask({ project, target }, task));
  if (own) return { ...about, status: own.passed ? 'passed' : 'failed', run: runOf(own) };

  const targets = graph.find(({ name }) => name === project)?.targets;
  // The stored graph is this command's own only if Nx got as far as choosing tasks.
  const hasChosen =
    nx.exitCode === 0 || ended.length > 0 || /Cannot find (configuration for task|target )/.test(nx.output);
  if (targets && !Object.hasOwn(targets, target) && hasChosen) return { ...about, status: 'absent' };

  const failed = ended.filter(({ passed }) => !passed);
  if (project !== undefined && failed.length > 0) {
    const before = tasksBefore(graph, { project, target });
    const blocking = failed.filter((task) => before.some((need) => isTask(need, task)));
    const unreached = before.filter((need) => !ended.some((task) => isTask(need, task)));
    const by = (blocking.length > 0 ? blocking : failed).map(runOf);
    return { ...about, status: 'blocked', by, waiting: unreached.length + 1 };
  }

  const exitCode = nx.cutOff ? null : nx.exitCode;
  const output = nx.startError ?? nx.output;
  const run = { command: about.command, exitCode, output, durationMs: nx.metrics.wallMs };
  return { ...about, status: exitCode === 0 ? 'passed' : 'failed', run };
}

function isConfigured(task: NxTask, target: string, graph: Graph): boolean {
  if (!task.target.startsWith(`${target}:`)) return false;
  return !graph.some(({ name, targets }) => name === task.project && Object.hasOwn(targets, task.target));
}

export function runOf({
  project,
  target,
  passed,
  exitCode,
  output,
  durationMs,
  cached,
}: NxTaskResult): TaskRun {
  const task = { project, target };
  return {
    task,
    command: `nx run ${idOf(task)}`,
    exitCode: passed ? 0 : exitCode || 1,
    output,
    durationMs,
    cached,
  };
}
