import type { CheckResult, ErrorSite } from '#checks';
import type { Change } from '#core';
import type { CheckedTree } from './measure/checked-tree';
import type { Measurement } from './measure/measure';

export type Editor = 'fixer' | 'instinct' | 'rule' | 'agent';

export interface Question {
  /** What the person who watches is told. */
  topic?: string;
  failures: CheckResult[];
  files: string[];
  /** The errors that it lists, if those are not all of the failures'. */
  errors?: ErrorSite[];
  /** `more` is what experience and the user have to add. */
  write(more: string): string;
}

export interface Attempt {
  by: string;
  editor: Editor;
  after: CheckedTree;
  hasEdits: boolean;
}

/** What is left of a repair that could not make everything pass. */
export interface Remainder {
  /** The tree to leave. */
  best: CheckedTree;
  headline: string;
  digest: string;
}

/** How a repair chooses what to ask, and what it takes for progress. It keeps all its state in the repair's `Progress`. */
export interface Approach {
  /** Runs the checks after an attempt. */
  measure(): Promise<Measurement>;
  /** Repeats failures that may be chance. Says whether it ran anything. */
  ruleOutChance(startedAt?: number): Promise<boolean>;
  /** The failures that a fixer or a known fix may be tried on. */
  listRemediable(): CheckResult[];
  /** Gives nothing once the agent has had its turn. */
  nextQuestion(): Question | undefined;
  /** Why an edit is refused before any check runs. */
  objectTo?(edits: Change[]): string | undefined;
  /** Moves `now` to an attempt that is kept. */
  weigh(attempt: Attempt): Promise<{ isKept: boolean; outcome: string }>;
  /** An agent's call has ended, whatever came of it. */
  endCall?(): void;
  /** The agent will not mend what it was last asked about. */
  decline(): void;
  /** Another agent takes over, from the best tree so far. */
  changeAgent?(): void;
  describeRemainder(): Remainder;
  /** Warns of what a reader must know, and gives lines for the summary and further outputs. */
  conclude(last: CheckedTree): { log: string[]; outputs: Record<string, unknown> };
}
