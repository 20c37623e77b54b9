import type { NxTask } from '#diagnose';
import type { Stage } from '../plan/project';

/** What running one target, or one command of a tool, gave. */
export interface Attempt {
  command: string;
  /** `null` if it was killed or never started. */
  exitCode: number | null;
  /** Scrubbed. */
  output: string;
  durationMs: number;
  cached?: boolean;
  /** The task that printed the output, or else the absolute folder that the tool ran in. */
  task?: NxTask;
  cwd?: string;
  /** Why it counts as failed, where its own output would not say. */
  problem?: string;
  /** The tool had nothing to check. */
  idle?: boolean;
}

/** The attempts of each stage that a project has reached. */
export type Attempts = Partial<Record<Stage, Attempt[]>>;

export function hasFailed({ exitCode, problem, idle }: Attempt): boolean {
  return problem !== undefined || (exitCode !== 0 && !idle);
}
