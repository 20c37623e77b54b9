// What a round of checks is asked, and what it gives.
import type { TaskOutcome } from '#core';
import type { Diagnosis, NxTask } from '#diagnose';

/** What one command, or one Nx target, gave as a check. */
export interface Examination {
  command: string;
  cwd: string;
  passed: boolean;
  /** `null` if it timed out or was killed. */
  exitCode: number | null;
  /** Absent if nothing ran. */
  diagnosis?: Diagnosis;
  output: string;
  /** Scrubbed, and short enough for a prompt. */
  digest: string;
  tasks?: NxTask[];
  /** The failed tasks that it depends on, and how many tasks did not run because of them. */
  blocked?: { tasks: NxTask[]; waiting: number };
  /** What a command hands on. */
  outcome?: TaskOutcome;
}

export interface CheckResult extends Omit<Examination, 'command'> {
  name: string;
  /** As a person would type it. */
  script: string;
}

export interface RoundOptions {
  signal?: AbortSignal;
  /** The others are left out, and pass. */
  only?(index: number): boolean;
  /** When an earlier round began, if nothing has been edited since. */
  repeats?: number;
  /** Neither syncs nor installs. */
  asItIs?: boolean;
  /** Called when the tree has been synced and installed, and the checks begin. That can happen twice. */
  onStart?(): void;
}
