// The check `nx`: the targets that a workflow names.
import { InputError } from '#config';
import { plainText } from '#diagnose';
import { lastProjectGraph } from '#disk';
import { findTarget, projectOf } from '../nx/graph';
import { readRef, type TargetRef, type Task, UnknownTargetError, whyUnknown } from '../nx/refs';
import { type CheckResult, hasFailed } from '../judge/result';
import { type CheckSite, flagsFor } from './site';
import { runTargets } from './targets';

const NO_PROJECT = /^\s*NX\s+Both project and target have to be specified/m;

export function readRefs(names: readonly string[], { job, place }: CheckSite): TargetRef[] {
  const flag = names.find((name) => name.startsWith('-'));
  if (flag) throw new InputError(`"${flag}" is not a target`);
  const graph = lastProjectGraph(place.workspace);
  const project = projectOf(job, graph);
  return names.map((name) =>
    job.targets?.includes(name) ? { project, target: name } : readRef(name, project, graph),
  );
}

/** Gives the results of each target in turn, as `runTargets` does. */
export async function runNamedTargets(
  names: readonly string[],
  args: readonly string[],
  site: CheckSite,
): Promise<CheckResult[][]> {
  const { place, workspace, context } = site;
  const hadGraph = lastProjectGraph(place.workspace).length > 0;
  const results = await runTargets(readRefs(names, site), site, {
    args: [...flagsFor(site), ...args],
    maySkip: (task) => maySkip(task, site),
  });

  const learned = hadGraph ? [] : lastProjectGraph(workspace, context.env);
  if (learned.length > 0 && site.ownsEdits && site.tree.editsSoFar().length === 0)
    site.graphAtStart.projects = learned;
  // With no graph, a name could not be told from a target that the project lacks.
  const failuresOfNx = results.flat().filter((result) => hasFailed(result) && !result.task);
  if (failuresOfNx.length > 0 && !hadGraph && lastProjectGraph(place.workspace).length > 0)
    return runNamedTargets(names, args, site);
  if (failuresOfNx.some(({ output }) => NO_PROJECT.test(plainText(output))))
    throw new InputError(
      'this folder is in no project. Start in a project\'s folder, or write "project:target"',
    );
  return results;
}

/** A target that the project never had is skipped, as in `nx run-many`. Throws if no project has it. */
function maySkip(task: Task, site: CheckSite): boolean {
  const { job, graphAtStart, workspace, context } = site;
  const graph = lastProjectGraph(workspace, context.env);
  if (task.project === projectOf(job, graph) && job.targets?.includes(task.target)) return false;
  if (findTarget(graphAtStart.projects, task)) {
    // The stored graph may be older than the run, so it counts only once there are edits.
    if (!site.ownsEdits || site.tree.takeSnapshot().content !== site.tree.start.content) return false;
    graphAtStart.projects = graph;
  }
  const unknown = whyUnknown(task, graph);
  if (unknown) throw new UnknownTargetError(unknown);
  context.logger.warn(`${task.project} has no target "${task.target}", so that was skipped.`);
  return true;
}
