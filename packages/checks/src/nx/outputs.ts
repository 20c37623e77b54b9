import { posix } from 'node:path';
import { type Pattern, toPatterns } from '#core';
import { isWithin, optionsOf } from '#disk';
import { findProject, findTarget, type Graph } from './graph';
import type { Task } from './refs';

const PLACEHOLDER = /\{(workspaceRoot|projectRoot|projectName|options\.[\w.-]+)\}/g;

/** What a task declares that it writes, from the workspace's root. */
export function listOutputs(graph: Graph, task: Task): Pattern[] {
  const project = findProject(graph, task.project);
  const target = findTarget(graph, task);
  if (!project || !target) return [];
  const options = optionsOf(target, task.configuration);
  const values: Record<string, unknown> = {
    workspaceRoot: '.',
    projectRoot: project.folder || '.',
    projectName: project.name,
    ...Object.fromEntries(Object.entries(options).map(([name, value]) => [`options.${name}`, value])),
  };
  const fill = (text: string) =>
    text.replace(PLACEHOLDER, (whole, name: string) =>
      typeof values[name] === 'string' ? values[name] : whole,
    );

  // An option may hold a placeholder itself. An output whose option is not set does not count.
  const globs = (target.outputs ?? ['{options.outputPath}']).map((output) => fill(fill(output)));
  const isUsable = (glob: string) => {
    const path = posix.normalize(glob.replace(/^!/, ''));
    return !path.includes('{options.') && !posix.isAbsolute(path) && !isWithin('..', path);
  };
  return toPatterns('', globs.filter(isUsable));
}
