// Runs targets in as few starts of Nx as can be, with a result for each.
import { lastProjectGraph } from '#disk';
import { judge } from '../judge/judge';
import { findProject, findTarget, type Graph, idOf } from '../nx/graph';
import { describeRef, normalizeTask, type TargetRef, type Task } from '../nx/refs';
import type { NxSite } from '../nx/start';
import { type CheckResult, hasFailed, hasPassed, isBlocked, updateResults } from '../judge/result';
import { blockTask, commandFor, judgeNx, type NxEnding, pickNeeded, runNxCommand } from './nx-command';

const NO_SUCH_TARGET = /Cannot find (configuration for task|target )/;

interface TargetOptions {
  /** For Nx. */
  args?: readonly string[];
  /** Whether a target that its project lacks is skipped. Otherwise it fails, or an edit could take a check away. */
  maySkip?(task: Task): boolean;
}

/**
 * Gives, for each target in turn, its own result and then those of the tasks that it depends on. A target that is
 * skipped has none. One that fails hides no other.
 */
export async function runTargets(
  refs: readonly TargetRef[],
  site: NxSite,
  { args = [], maySkip }: TargetOptions = {},
): Promise<CheckResult[][]> {
  const { workspace, context, graphAt, env } = site;
  const resultsByRef = new Map<TargetRef, CheckResult[]>();
  let cutOff: NxEnding | undefined;
  for (const batch of batchesOf(refs, lastProjectGraph(workspace, context.env))) {
    const words = wordsFor(batch);
    const byFolder = batch.some(({ project }) => project === undefined);
    const ending =
      cutOff ?? (await runNxCommand([...words, ...args], { workspace, context, graphAt, env, byFolder }));
    if (ending.nx.cutOff) cutOff = { ...ending, results: [] };
    for (const ref of batch)
      resultsByRef.set(ref, pickResults(ref, `nx ${words.join(' ')}`, ending, site, maySkip));
  }
  return refs.map((ref) => resultsByRef.get(ref) as CheckResult[]);
}

/** Flattens what `runTargets` gives. A task that several targets depend on stands once. */
export function assignChecks(resultsByTarget: CheckResult[][], checksByTarget: number[][]): CheckResult[] {
  const assigned = resultsByTarget.flatMap((results, position) =>
    results.map((result) => ({ ...result, checks: checksByTarget[position] as number[] })),
  );
  return updateResults([], assigned);
}

/** `run-many` runs every target on every project, so targets share one only if that adds no task. */
function batchesOf(refs: readonly TargetRef[], graph: Graph): TargetRef[][] {
  const asked = new Set(refs.map(describeRef));
  const addsTask = (project = '', { target, configuration }: TargetRef) =>
    findTarget(graph, { project, target }) !== undefined &&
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

function pickResults(
  ref: TargetRef,
  command: string,
  ending: NxEnding,
  site: NxSite,
  maySkip: TargetOptions['maySkip'],
): CheckResult[] {
  const { nx, results, isExplained } = ending;
  const { project, target, configuration } = ref;
  if (project === undefined)
    return isExplained && results.length > 0 ? results : [judgeNx(command, nx, site)];

  const graph = lastProjectGraph(site.workspace, site.context.env);
  const task = normalizeTask({ project, target, configuration }, graph);
  const failures = results.filter(hasFailed);
  // Nx falls back on the default where a project lacks the configuration.
  const reported =
    results.find(({ id }) => id === commandFor(task)) ??
    results.find((result) => result.task && idOf(result.task) === idOf(task));
  if (reported) return [reported, ...pickDependencies(reported, results, graph)];

  // The stored graph is this command's own only if Nx got as far as choosing tasks.
  const hasChosen = nx.exitCode === 0 || results.length > 0 || NO_SUCH_TARGET.test(nx.output);
  if (hasChosen && findProject(graph, project) && !findTarget(graph, task))
    return maySkip?.(task) ? [] : [failAsGone(task, site)];
  if (failures.length === 0) return [judgeNx(command, nx, site)];
  const blocked = blockTask(task, failures, site);
  return [blocked, ...pickDependencies(blocked, results, graph)];
}

function pickDependencies(dependent: CheckResult, results: CheckResult[], graph: Graph): CheckResult[] {
  const dependencies = pickNeeded(dependent, results, graph);
  // Our reading of `dependsOn` may take in too much, and all that a task which ran depends on has passed.
  return isBlocked(dependent) ? dependencies : dependencies.filter(hasPassed);
}

function failAsGone(task: Task, { workspace }: NxSite): CheckResult {
  const words = `${task.project} had the target "${task.target}" when the run began, and has it no longer.`;
  const printed = { command: commandFor(task), task, cwd: workspace, exitCode: 1, durationMs: 0 };
  // With no diagnosis, it is never excused by a base that lacks the target too.
  return {
    ...judge({ ...printed, output: `error: ${words}` }, { workspace }),
    diagnosis: undefined,
    digest: words,
  };
}
