import { posix } from 'node:path';
import { type CheckedTree, type CheckResult, describeRef, findProject, listFailures } from '#checks';
import { Scope } from '#core';
import type { RepairStep } from '../state/step';
import { readGraph, toTreePath } from '../state/workspace';

/** Why no agent could make these checks pass, if none could. */
export function whyHopeless(checked: CheckedTree, step: RepairStep): string | undefined {
  const failures = listFailures(checked);
  if (failures.every(({ exitCode, diagnosis }) => exitCode === 127 && diagnosis?.category === 'shell'))
    return 'a program that it needs is not installed, so no agent was asked';

  const scope = new Scope(step.writes);
  const blockers = checked.results.flatMap(({ blockedBy = [] }) => blockedBy.map(describeRef));
  for (const failure of failures) {
    const { task } = failure;
    const folder = findFolderOutsideWrites(failure, step);
    if (!task || folder === undefined || !blockers.includes(describeRef(task))) continue;
    if (failure.errors.some(({ path }) => path !== undefined && scope.contains(toTreePath(path, step))))
      continue;
    const glob = posix.relative(posix.join('/', step.job.folder), posix.join('/', folder));
    return `${describeRef(task)} fails, and ${task.project} is outside "writes", so no agent was asked. Repair ${task.project} first, or add ${glob} to "writes"`;
  }
  return undefined;
}

/** The folder of a task's project, if nothing in it may be edited. */
export function findFolderOutsideWrites({ task }: CheckResult, step: RepairStep): string | undefined {
  const folder = task && findProject(readGraph(step), task.project)?.folder;
  if (folder === undefined) return undefined;
  const path = toTreePath(folder, step).replace(/^\.$/, '');
  const scope = new Scope(step.writes);
  return scope.contains(path) || scope.leadsInto(path) ? undefined : folder;
}
