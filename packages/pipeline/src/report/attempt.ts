import type { CheckResult } from '#checks';
import type { Stage } from '../plan/project';

/** What running one target, or one command of a tool, gave. */
export interface Attempt extends Pick<
  CheckResult,
  'command' | 'exitCode' | 'output' | 'durationMs' | 'cached' | 'diagnosis'
> {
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
