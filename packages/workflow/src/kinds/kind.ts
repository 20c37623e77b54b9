import type { z } from 'zod';
import type { NamedAgent } from '#agents';
import type { CheckPlan, CheckSite, Round } from '#checks';
import type { Config, InputProblem } from '#config';
import type { EngineContext, Pattern, SideCopy, TaskContext, TaskOutcome, TaskResult, TaskTree } from '#core';
import type { WorkspacePaths } from '#disk';
import type { WorkflowBudget } from '../agents/budgets';
import type { Lookup } from '../expression/evaluate';
import type { Definition, Loaded } from '../file/definition';
import type { Job } from '../job/prepare';

/** A kind of task: the keys it takes in a workflow file, and what it does with them. */
export interface Kind<
  Fields extends z.ZodRawShape = z.ZodRawShape,
  Found extends Loaded = Loaded,
  Bound = unknown,
> {
  /** The key whose presence makes a task this kind. */
  key: string;
  fields: Fields;
  describe(spec: Spec<Fields>): string;
  /** Nothing runs beside it. */
  exclusive?: boolean;
  /** It tells the run which edits are its own, so that the user's saves stay. */
  namesEdits?: boolean;
  /** It compares the tree with the one at the start, so as a check it says nothing of an untouched tree. */
  comparative?: boolean;
  /** The agents that it may call. */
  agents?(spec: Spec<Fields>, setting: Pick<Setting, 'config' | 'agent'>): NamedAgent[];
  /** The checks that it makes pass. They join the workflow's own. */
  checks?(spec: Spec<Fields>): { kind: Kind; spec: object }[];
  /** Reads the files that the task names. */
  load?(spec: Spec<Fields>, loader: Loader): Found | Promise<Found>;
  /**
   * Settles, before anything runs, what depends on the project and the configuration. The result is part of
   * the task's fingerprint. Throws an `InputError` if the task cannot run there.
   */
  bind?(spec: Spec<Fields>, setting: Setting): Bound;
  /** The shell commands that it may run. What they read joins the cache key. */
  scripts?(spec: Spec<Fields>, config: Config): string[];
  /** Other words that may name files. Those that do join the cache key. */
  words?(spec: Spec<Fields>, config: Config): string[];
  execute(spec: Spec<Fields>, step: Step<Found, Bound>): Promise<TaskOutcome>;
  /** What it runs as a check, in place of `execute`. */
  check?(spec: Spec<Fields>, step: Step<Found, Bound>): CheckPlan;
  approval?(spec: Spec<Fields>, step: Step<Found, Bound>): string;
  /** What `compensate` will need, as JSON. It is journaled before the task begins. */
  undoPlan?(spec: Spec<Fields>, step: Step<Found, Bound>): unknown;
  compensate?(plan: unknown, context: TaskContext, result: TaskResult, place: WorkspacePaths): Promise<void>;
}

type Spec<Fields extends z.ZodRawShape> = z.output<z.ZodObject<Fields>>;

export interface Loader {
  home: Pick<WorkspacePaths, 'workspace'>;
  /** A path as the workflow file gives it. */
  resolve(path: string): string;
  workflow(file: string): Promise<Definition>;
  /** Throws if there are any. Paths start at the task. */
  refuse(problems: InputProblem[]): void;
}

export interface Setting {
  place: WorkspacePaths;
  config: Config;
  /** The project's root in the user's tree, absolute. */
  folder: string;
  /** From `--agent`. */
  agent?: string;
}

/** A task at the moment it runs. */
export interface Step<Found = Loaded, Bound = unknown> {
  /** Its `cwd`, `env` and `run` have the task's own settings applied. */
  context: TaskContext;
  lookup: Lookup;
  loaded: Found;
  bound: Bound;
  /** The workspace's root where the task runs, which is the copy's under isolation. */
  workspace: string;
  place: WorkspacePaths;
  config: Config;
  job: Job;
  tree: TaskTree;
  /** For a nested Nx, a sync or an install. */
  site: CheckSite;
  /** What the workflow may change, and the files that define it, as paths of the tree. */
  writes: Pattern[];
  sources: string[];
  readOnly: boolean;
  budgets: WorkflowBudget[];
  resumption: EngineContext['resumption'];
  /** It works in a copy while the run's checks stay in the user's tree. */
  isBesideRun?: boolean;
  moveInto(copy: SideCopy): Step<Found, Bound>;
  /** Whether any check follows in the run. */
  isChecked: boolean;
  /** The task's own checks, or else its workflow's. */
  checks(): Round;
  /** The workflow's checks that no task makes pass, and that may not be failing before the run. */
  otherChecks(): Round;
  /** Named commands of the configuration, run as checks are. */
  commands(names?: readonly string[]): Round[];
  /** Whether any expression asks for this output. Only such outputs are stored. */
  wants(output: string): boolean;
}

export function defineKind<Fields extends z.ZodRawShape, Found extends Loaded = Loaded, Bound = undefined>(
  kind: Kind<Fields, Found, Bound>,
): Kind<Fields, Found, Bound> {
  return kind;
}
