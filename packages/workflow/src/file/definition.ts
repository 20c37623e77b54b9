import type { NamedAgent } from '#agents';
import type { KeyPath } from '#config';
import type { CheckFields, TaskFields } from '../fields/schemas';
import { type Foreach } from './foreach';
import type { Kind } from '../kinds/kind';
import type { WorkflowSettings } from './schema';

/** A task or a check of a workflow file, validated. */
export interface WorkflowEntry<Fields> {
  id: string;
  kind: Kind;
  /** The common fields, and those of its kind. */
  spec: Fields;
  /** What its kind loaded for it. */
  loaded?: Loaded;
  /** `file:line`, for messages. */
  place: string;
}

export type TaskEntry = WorkflowEntry<TaskFields & { foreach?: Foreach }> & {
  needs: string[];
  checks?: CheckEntry[];
};
export type CheckEntry = WorkflowEntry<CheckFields> & {
  /** The task that makes it pass, if one does. */
  owner?: string;
  /** The check of a nested workflow that it runs again, on the final tree. */
  repeats?: string;
};

export interface Loaded {
  /** Absolute paths of the files that it rests on. */
  files: string[];
  nested?: Definition;
  /** It has an effect outside the tree, or waits for a person, and a cache hit would do neither. */
  uncacheable?: string;
  irreversible?: boolean;
}

/** A workflow file, loaded and checked. It belongs to no project: many may share it. */
export interface Definition {
  /** Absolute. */
  file: string;
  /** As it is shown in messages. */
  shown: string;
  name: string;
  /** The file, and what it imports if it is code. */
  imports: string[];
  settings: WorkflowSettings;
  lineOf(path: KeyPath): number;
  tasks: TaskEntry[];
  verify: CheckEntry[];
  /** Every reference that its expressions make, such as `['env', 'CI']`. */
  references: string[][];
}

/** A definition and those nested in it, at any depth. */
export function definitionsIn(definition: Definition): Definition[] {
  return [
    definition,
    ...definition.tasks.flatMap(({ loaded }) => (loaded?.nested ? definitionsIn(loaded.nested) : [])),
  ];
}

export function entriesIn(definition: Definition): (TaskEntry | CheckEntry)[] {
  return definitionsIn(definition).flatMap(({ tasks, verify }) => [...tasks, ...verify]);
}

export function runsChecks(definition: Definition): boolean {
  return definitionsIn(definition).some(
    ({ verify, tasks }) => verify.length > 0 || tasks.some(({ kind }) => kind.key === 'nx'),
  );
}

/** Whether its result depends on the base, and whether it can do without one. */
export function useOfBase(definition: Definition): 'none' | 'wanted' | 'needed' {
  const specs = entriesIn(definition).map(
    ({ spec }) => spec as { affected?: unknown; all?: boolean; onlyNew?: boolean; foreach?: Foreach },
  );
  if (specs.some(({ affected, all, onlyNew, foreach }) => onlyNew || foreach?.changed || (affected && !all)))
    return 'needed';
  const isRead = definitionsIn(definition).some(({ references }) =>
    references.some(([root]) => root === 'branch'),
  );
  return isRead || checksWorkspace(definition) ? 'wanted' : 'none';
}

export function checksWorkspace(definition: Definition): boolean {
  return entriesIn(definition).some(({ kind }) => kind.key === 'affected');
}

export function filesOf(definition: Definition): string[] {
  const loaded = entriesIn(definition).flatMap((entry) => entry.loaded?.files ?? []);
  return [...new Set([...definitionsIn(definition).flatMap(({ imports }) => imports), ...loaded])];
}

/** Why a result of this workflow cannot be replayed from a cache, if it cannot. */
export function whyUncached(definition: Definition, agents: readonly NamedAgent[] = []): string | undefined {
  if (agents.some(({ settings }) => settings.type === 'person')) return 'its agent is a person';
  const { cache, ignored = [] } = definition.settings;
  if (cache === false || definitionsIn(definition).some(({ settings }) => settings.cache === false))
    return 'it says "cache: false"';
  // Nx does not hash ignored files, and they often hold secrets that must not reach a shared cache.
  if (ignored.length > 0) return 'it covers ignored files';
  for (const { id, spec, loaded } of entriesIn(definition)) {
    if ('undo' in spec && spec.undo !== undefined) return `task "${id}" has an undo`;
    if (('irreversible' in spec && spec.irreversible) || loaded?.irreversible)
      return `task "${id}" is irreversible`;
    if (('keepProgress' in spec && spec.keepProgress) || 'foreach' in spec || 'upgrade' in spec)
      return `task "${id}" keeps partial results`;
    if (loaded?.uncacheable) return `task "${id}" ${loaded.uncacheable}`;
    // A cache hit runs the checks again, and has no task's result to give them.
    if (loaded?.nested && listTreeChecks(loaded.nested).length > 0 && readsTasks(spec))
      return `task "${id}" has checks that depend on the results of other tasks`;
  }
  return undefined;
}

function readsTasks({ if: condition, ...rest }: TaskFields | CheckFields): boolean {
  return /\btasks\./.test(String(condition)) || /\$\{\{[^}]*\btasks\./.test(JSON.stringify(rest));
}

/** With those of the workflows nested in it. */
export function listTreeChecks(definition: Definition): CheckEntry[] {
  return definitionsIn(definition).flatMap(({ verify }) => verify.filter(isTreeCheck));
}

/** Whether it judges a tree by itself. A benchmark compares the tree with an earlier one. */
export function isTreeCheck({ kind }: CheckEntry): boolean {
  return !kind.comparative;
}
