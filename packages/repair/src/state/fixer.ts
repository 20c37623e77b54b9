// A tool that edits files, as a repair runs it.
import { type ErrorSite, UNCACHED } from '#checks';
import type { CommandResult } from '#core';
import type { RepairStep } from './step';

/** A fixer fails if it leaves an error that it cannot mend. If it is an Nx target, a cache hit would edit nothing. */
export const FIXER_OPTIONS = { reject: false, env: UNCACHED };

export type Ending = Partial<Pick<CommandResult, 'exitCode' | 'signal' | 'output'>>;

export interface Fixer {
  name: string;
  errors: ErrorSite[];
  /** The step may be that of a copy. */
  run(step: RepairStep): Promise<Ending | void>;
}
