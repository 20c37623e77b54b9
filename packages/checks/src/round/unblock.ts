// Nx does not start a task whose dependency failed. Where that failure is excused, the task is still owed.
import { lstatSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isFolder, isWithin, lastProjectGraph } from '#disk';
import { changedFrom } from '../branch/changes';
import { gistOf } from '../errors/describe';
import { dependenciesOf, findProject, findTarget, type Graph, idOf, tasksBefore } from '../nx/graph';
import { listOutputs } from '../nx/outputs';
import { describeRef, type Task } from '../nx/refs';
import { type CheckResult, hasPassed, isBlocked, updateResults } from '../judge/result';
import { pickNeeded } from '../run/nx-command';
import type { BatchRunner } from './check';

/** The hash of a task says nothing of whether its dependencies ran, so such a run must not reach the cache. */
const WITHOUT_DEPENDENCIES = ['--exclude-task-dependencies', '--skip-nx-cache'];
/** Such an error would be on the base too, and hides whatever the task would have found. */
const SOMETHING_MISSING =
  /cannot find (module|package)|(failed to|could not|can't|unable to) (resolve|load)|no such file|no module named|ENOENT|ECONNREFUSED|\bTS(2307|6305|7016)\b/i;

/** Runs the blocked tasks without the excused failures that they wait for. `excuse` gets the results of each wave. */
export async function runBlockedTasks(
  given: CheckResult[],
  runner: BatchRunner,
  excuse: (results: CheckResult[]) => Promise<CheckResult[]>,
): Promise<CheckResult[]> {
  const { workspace, context } = runner.site;
  const graph = lastProjectGraph(workspace, context.env);
  const tried = new Set<string>();
  let results = given;
  for (;;) {
    // Without dependencies Nx keeps no order either, so a task waits for a later wave than those before it.
    const wave = results.filter((result) => !tried.has(result.id) && isReady(result, results, graph));
    if (wave.length === 0) return results;
    for (const { id } of wave) tried.add(id);

    const obstacles = new Map(
      wave.map((blocked) => [blocked, findObstacle(blocked, results, runner, graph)]),
    );
    const runnable = wave.filter((blocked) => obstacles.get(blocked) === undefined);
    const ran = await runner.runTasksOf(runnable, WITHOUT_DEPENDENCIES);
    context.signal.throwIfAborted();
    for (const blocked of runnable) {
      const errors = ran.find(({ id }) => id === blocked.id)?.errors;
      const lack = errors?.find(({ code, message }) => SOMETHING_MISSING.test(`${code} ${message}`));
      if (lack) obstacles.set(blocked, `without that it fails: ${gistOf(lack)}`);
    }

    const stillBlocked = [...obstacles].flatMap(([blocked, obstacle]) =>
      obstacle ? explain(blocked, obstacle) : [],
    );
    const finished = ran.filter(({ id }) => !stillBlocked.some((blocked) => blocked.id === id));
    results = updateResults(results, [...stillBlocked, ...(await excuse(finished))]);
  }
}

function isReady(result: CheckResult, results: CheckResult[], graph: Graph): boolean {
  return isBlocked(result) && pickNeeded(result, results, graph).every(hasPassed);
}

/** Why a run without the dependencies would prove nothing. */
function findObstacle(
  blocked: CheckResult,
  results: CheckResult[],
  runner: BatchRunner,
  graph: Graph,
): string | undefined {
  const server = tasksBefore(graph, blocked.task as Task).find(
    (needed) => findTarget(graph, needed)?.continuous,
  );
  if (server) return `it cannot run without ${idOf(server)} beside it`;
  const excused = pickNeeded(blocked, results, graph).flatMap(({ task, old }) => (task && old ? task : []));
  const stale = excused.find((failed) => hasStaleOutputs(failed, runner, graph));
  return (
    stale && `it would test the outputs of an earlier ${describeRef(stale)}, which lack the branch's changes`
  );
}

/** The failed task has not written all the outputs that lie there, and the branch has changed what they are made of. */
function hasStaleOutputs(task: Task, { site, startedAt }: BatchRunner, graph: Graph): boolean {
  const { workspace, job } = site;
  const project = findProject(graph, task.project);
  if (!project || job.base === undefined) return false;
  // Nx takes these for the outputs of a build that declares none.
  const usualOutputs = [posix.join('dist', project.folder), posix.join(project.folder, 'dist')];
  const declaredOutputs = listOutputs(graph, task).flatMap(({ base, negated }) => (negated ? [] : base));
  const outputs = declaredOutputs.length > 0 ? declaredOutputs : usualOutputs;
  const writeTimes = outputs.flatMap((path) => listWriteTimes(join(workspace, path)));
  if (writeTimes.every((time) => time >= startedAt)) return false;

  const sources = [project, ...dependenciesOf(graph, project.name)];
  const { paths } = changedFrom(workspace, job.base);
  return paths.some((path) => sources.some(({ folder }) => isWithin(folder, path)));
}

function listWriteTimes(path: string): number[] {
  const below = isFolder(path) ? readdirSync(path, { recursive: true, encoding: 'utf8' }) : [''];
  const stats = below.flatMap((name) => lstatSync(join(path, name), { throwIfNoEntry: false }) ?? []);
  return stats.filter((entry) => entry.isFile()).map(({ ctimeMs }) => ctimeMs);
}

function explain(blocked: CheckResult, obstacle: string): CheckResult {
  const dependencies = blocked.blockedBy?.map(describeRef).join(', ');
  return {
    ...blocked,
    digest: `It depends on ${dependencies}, which fails on the base too, and ${obstacle}`,
  };
}
