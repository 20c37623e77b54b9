// What the parts of a repair read off its step.
import { join, posix } from 'node:path';
import { type CheckResult, findProject } from '#checks';
import { scrubberFor } from '#core';
import type { Scrubber } from '#diagnose';
import { type GraphProject, lastProjectGraph, treePath } from '#disk';
import { guarded } from '#observe';
import type { GuardedStep, RepairStep } from './step';

export type Graph = readonly GraphProject[];

export function readGraph({ workspace, context }: GuardedStep): Graph {
  return lastProjectGraph(workspace, context.env);
}

/** Errors name their files from the workspace's root, and changes from the tree's. */
export function toTreePath(path: string, { tree, workspace }: GuardedStep): string {
  return posix.join(treePath(tree.root, workspace) ?? '', path);
}

/** Gives nothing for a file outside the workspace. */
export function toWorkspacePath(path: string, { tree, workspace }: GuardedStep): string | undefined {
  return treePath(workspace, join(tree.root, path));
}

export function getScrubber({ context }: GuardedStep): Scrubber {
  return scrubberFor(context.env, context.inputs);
}

/** A fault in what has been learned never fails a repair. */
export function useLearning<Result>(
  { place }: Pick<RepairStep, 'place'>,
  use: Parameters<typeof guarded<Result>>[2],
) {
  return guarded(place, 'workflow', use);
}

/** The step as it would be in the project that a result is of. */
export function enterProject<Step extends GuardedStep>(
  { task }: Pick<CheckResult, 'task'>,
  step: Step,
): Step {
  const project = task && findProject(readGraph(step), task.project);
  if (!project) return step;
  const { name, folder, targets } = project;
  return { ...step, job: { ...step.job, project: name, folder, targets: Object.keys(targets) } };
}
