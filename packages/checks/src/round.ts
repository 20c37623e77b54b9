// What a round of checks is asked, and what it gives.
import type { TaskOutcome } from '#core';
import type { Diagnosis, NxTask } from '#diagnose';
import type { ErrorSite } from './errors/sites';

const MOST_PARTS_TOLD = 5;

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
  /** For a check of many projects: each task that ran. */
  parts?: Examination[];
  /** The errors that are left alone, as the base has them too. */
  old?: ErrorSite[];
  /** It has failed in this way twice on this tree. */
  isRepeated?: boolean;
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
  /** For a check of many projects: these tasks alone. */
  tasks?: readonly NxTask[];
  /** For a check of many projects: these tasks too, even if an edit has left them unaffected. */
  also?: readonly NxTask[];
  /** When an earlier round began, if nothing has been edited since. */
  repeats?: number;
  /** Neither syncs nor installs. */
  asItIs?: boolean;
  /** Called when the tree has been synced and installed, and the checks begin. That can happen twice. */
  onStart?(): void;
}

/** The verdict of a check of many projects follows from those of its tasks. */
export function joinParts(
  { command, cwd }: Pick<Examination, 'command' | 'cwd'>,
  parts: Examination[],
): Examination {
  const failed = parts.filter(({ passed }) => !passed);
  const told = failed.slice(0, MOST_PARTS_TOLD).map((one) => `$ ${one.command}\n${one.digest}`);
  const untold = failed.slice(MOST_PARTS_TOLD).map((one) => one.command);
  return {
    command,
    cwd,
    parts,
    passed: failed.length === 0,
    exitCode: failed.length === 0 ? 0 : 1,
    output: failed.map(({ output }) => output).join('\n'),
    digest: [...told, ...(untold.length > 0 ? [`These fail too: ${untold.join(', ')}`] : [])].join('\n\n'),
    tasks: parts.flatMap(({ tasks = [] }) => tasks),
    old: parts.flatMap(({ old = [] }) => old),
  };
}
