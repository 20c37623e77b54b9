import type { WorkspacePaths } from '#disk';
import type { FixPlan, StagePlan } from '../plan/plan';
import type { Project } from '../plan/project';

/** One project's part in a batch. */
export interface Pipeline {
  project: Project;
  plans: StagePlan[];
  /** Empty unless fixes were asked for. */
  fixes: FixPlan[];
  /** Run the later stages after one has failed. */
  continue: boolean;
  /** As Nx names it. */
  task: string;
  /** Show what is known of its failure. */
  instincts: boolean;
  /** Where its results and logs go, from the workspace's root. */
  output: string;
  /** Globs of the files in its cache key, from the workspace's root. Absent if a pass is never replayed. */
  keyed?: string[];
  /** Nx will store a pass under a key that does not cover these stages. */
  unkeyed?: boolean;
  /** Changed files that no pipeline has as its own, and that this one formats too. From the workspace's root. */
  strays?: string[];
  /** What its task has from `.env` files. */
  dotenv?: Record<string, string>;
}

export interface Batch {
  place: WorkspacePaths;
  pipelines: Pipeline[];
  /** How many commands may run at once. */
  parallel: number;
  /** When Nx hashed the tree. */
  hashedAt: number;
  /** The branch or commit that changed files are told from. */
  base?: string;
}
