import { posix } from 'node:path';
import { Scope } from '#core';
import { lastProjectGraph, treePath } from '#disk';
import type { CheckOutcome } from '../measure/checked-tree';
import type { RepairStep } from '../step';

/** Why no agent could make these checks pass, if none could. */
export function whyHopeless(failures: readonly CheckOutcome[], step: RepairStep): string | undefined {
  if (failures.every(({ exitCode, category }) => exitCode === 127 && category === 'shell'))
    return 'a program that it needs is not installed, so no agent was asked';

  const { tree, workspace, context, writes } = step;
  const scope = new Scope(writes);
  const graph = lastProjectGraph(workspace, context.env);
  const mayEdit = (path: string) => scope.contains(path) || scope.leadsInto(path);
  for (const { blocked, files } of failures) {
    if (files.some((file) => scope.contains(treePath(tree.root, file) ?? '..'))) continue;
    for (const { project, target } of blocked?.tasks ?? []) {
      const folder = graph.find(({ name }) => name === project)?.folder;
      if (
        folder === undefined ||
        mayEdit(posix.join(treePath(tree.root, workspace) ?? '', folder).replace(/^\.$/, ''))
      )
        continue;
      const glob = posix.relative(posix.join('/', step.job.folder), posix.join('/', folder));
      return `${project}:${target} fails, and ${project} is outside "writes", so no agent was asked. Repair ${project} first, or add ${glob} to "writes"`;
    }
  }
  return undefined;
}
