import type { Spent } from '#agents';
import { type Host, optionsForHost } from '#checks';
import type { Budget, Config } from '#config';
import type { EngineOptions, Environment, StoredRun } from '#core';
import type { WorkspacePaths } from '#disk';
import { type Job, reviveUndo } from '#workflow';

/** What a run's journal says of how it was started, so that another process can take it over. */
export type Origin = WorkOrigin | ApplyOrigin | InvocationOrigin;

export interface WorkOrigin {
  step: 'work';
  job: Job;
  /** The id of its `ProjectRun`. */
  member?: string;
  /** From `--budget`. */
  budget?: Budget;
  /** Why the cache had no result for it. */
  miss?: CacheMiss;
}

export type CacheMiss =
  | { type: 'first' }
  | { type: 'skipped' }
  | { type: 'refused'; runId: string }
  | { type: 'changed'; runId: string; what: string[] }
  | { type: 'unchanged'; runId: string };

export interface ApplyOrigin {
  step: 'apply';
  name: string;
  source: EditSource;
  /** Whose checks the edits must pass. */
  job?: Job;
  /** The id of its `ProjectRun`. */
  member?: string;
  approve?: boolean;
  decision?: Decision;
  /** With any value, its checks are left to the invocation, which runs them for all its projects together. */
  deferral?: 'all';
  /** The paths that other projects have changed, each with that project. The edits to them are merged. */
  overlaps?: Record<string, string>;
  /** The edits were made on another machine. */
  foreign?: boolean;
  /** Edits of an install or a sync, which are left out and made again here. */
  derived?: string[];
  /** Set if the edits came through Nx's cache, or have gone into it. */
  cached?: { patchId: string; hit: boolean; saved?: Spent };
}

/** A change that waits for approval and leaves a record. It is journaled with the applying of its edits. */
export interface Decision {
  title: string;
  reasons: string[];
  sections: Record<string, string>;
}

/** Edits that wait to be applied. */
export type Proposal = Pick<ApplyOrigin, 'source' | 'cached' | 'foreign' | 'derived'>;

/** A `file` is relative to the state folder. */
export type EditSource = { run: string } | { rescue: string } | { file: string; hash: string };

export interface InvocationOrigin {
  step: 'invocation';
  members: ProjectRun[];
  options: InvocationOptions;
  /** From `--budget`. */
  budget?: Budget;
}

/** One project's part in an invocation. */
export interface ProjectRun {
  /** Unique, and shown to the user: `project:target` under Nx. */
  id: string;
  job: Job;
  /** The projects that are its dependencies. */
  needs: string[];
  /** It builds on their edits, whatever its workflow's `order` says. */
  ordered?: boolean;
  /** The roots of the project and of all it depends on, from the workspace's root. */
  roots: string[];
  /** The Nx target that caches its result, and the flags that the user gave it if they ran it themselves. */
  cache?: { target: string; flags?: string[] };
  /** Edits that are already made, by this run. */
  from?: string;
  /** That run passed its checks, so they are run again here. */
  verified?: boolean;
}

export interface InvocationOptions {
  rollback?: boolean;
  skipCache?: boolean;
  cachedOnly?: boolean;
  /** How many isolated projects may work at once. */
  parallel?: number;
  /** When Nx hashed the tree, and what its own tasks have written since. */
  hashed?: { at: number; outputs: string[] };
}

export function originOf({ state }: StoredRun): Origin | undefined {
  return state.header.origin as Origin | undefined;
}

export function engineOptions(
  place: WorkspacePaths,
  config: Config,
  host: Host,
  dotenv?: Environment,
): EngineOptions {
  return optionsForHost(
    place,
    config,
    { ...host, revive: (execution) => reviveUndo(execution, place) },
    dotenv,
  );
}
