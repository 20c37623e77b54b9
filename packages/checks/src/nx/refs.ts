// What the name of a target means, as a workflow writes it.
import { InputError, suggest } from '#config';
import { findTarget, type Graph } from './graph';

export interface TargetRef {
  /** Absent where it is not known, and Nx must go by the folder. */
  project?: string;
  target: string;
  configuration?: string;
}

/** It has no configuration where that is the target's default one. */
export interface Task extends TargetRef {
  project: string;
}

/** A check names a target that no project has. */
export class UnknownTargetError extends InputError {
  readonly isBadInput = true;
}

/** Reads `target`, `project:target` or `project:target:configuration`. A target's own name may hold colons. */
export function readRef(written: string, own: string | undefined, graph: Graph): TargetRef {
  const has = (project: string | undefined, target: string) =>
    findTarget(graph, { project, target }) !== undefined;
  if (has(own, written) || !written.includes(':')) return { project: own, target: written };

  const [first = '', ...rest] = written.split(':');
  // As with `nx run`, "cart" is enough for "@shop/cart".
  const near = graph.filter(({ name }) => name.endsWith(`/${first}`));
  const other = graph.find(({ name }) => name === first) ?? (near.length === 1 ? near[0] : undefined);
  const isTargetName = graph.some(({ targets }) => Object.hasOwn(targets, written));
  if (!other) return { project: graph.length > 0 ? own : undefined, target: written };

  const target = rest.join(':');
  const bare = rest.slice(0, -1).join(':');
  if (has(other.name, target)) return { project: other.name, target };
  if (has(other.name, bare)) return { project: other.name, target: bare, configuration: rest.at(-1) };
  return isTargetName ? { project: own, target: written } : { project: other.name, target };
}

/** A target that one project lacks is skipped. One that every project lacks is a mistake, which this words. */
export function whyUnknown({ target }: TargetRef, graph: Graph): string | undefined {
  const names = [...new Set(graph.flatMap(({ targets }) => Object.keys(targets)))];
  if (names.includes(target)) return undefined;
  return `no project has a target "${target}".${suggest(target, names)}`;
}

export function describeRef({ project, target, configuration }: TargetRef): string {
  return [project, target, configuration].filter(Boolean).join(':');
}

/** Nx prints a task's configuration as the end of its target, and names the default one in some places only. */
export function normalizeTask({ project, target, configuration }: Task, graph: Graph): Task {
  const declared = findTarget(graph, { project, target });
  const end = target.lastIndexOf(':');
  const bare = { project, target: target.slice(0, end) };
  if (!declared && end > 0 && findTarget(graph, bare))
    return normalizeTask({ ...bare, configuration: target.slice(end + 1) }, graph);
  const isDefault = configuration === undefined || configuration === declared?.defaultConfiguration;
  return isDefault ? { project, target } : { project, target, configuration };
}
