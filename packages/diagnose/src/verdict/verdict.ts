import type { Step } from '../command/steps';
import type { Evidence } from '../output/evidence';

export type Verdict = { failed: true } | { failed: false; note?: string } | { failed: null; note: string };

export interface Facts {
  exitCode: number | null;
  steps: Step[];
  lines: string[];
  /** How many lines there were before any was dropped as blank or redrawn. */
  printed: number;
  evidence: Evidence;
}

export const FAILED: Verdict = { failed: true };
export const PASSED: Verdict = { failed: false };
export const unknown = (note: string): Verdict => ({ failed: null, note });
