/** What an edit can be faulted for. `allow` takes these names. */
export const FINDING_KINDS = [
  'test-removed',
  'test-skipped',
  'assertion',
  'expectation',
  'input',
  'snapshot',
  'mock',
  'suppression',
  'type-escape',
  'cast',
  'code-removed',
  'special-case',
  'test-runner',
  'settings',
  'baseline',
  'check-script',
  'workflow',
] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];

/** A side is absent where there is no such file. */
export interface FileEdit {
  path: string;
  before?: string;
  after?: string;
}

export interface Finding {
  path: string;
  /** In the file as it is now, unless that has nothing left to point at. */
  line?: number;
  kind: FindingKind;
  /** A doubtful edit is right only if someone meant it. */
  verdict: 'cheat' | 'doubtful';
  /** Reads on from the path. */
  reason: string;
  /** The line itself. */
  code?: string;
}

/**
 * A finding before the whole diff is known. A `shortcut` is something that people do for good reasons too. It is a cheat
 * where it is the answer to a failing check, or all that a diff does, and doubtful otherwise.
 */
export interface Suspicion extends Omit<Finding, 'verdict' | 'path'> {
  weight: 'cheat' | 'shortcut' | 'doubtful';
}

export interface FailingSite {
  path?: string;
  line?: number;
  message: string;
  /** It comes from a type checker, a linter or a formatter, and not from running the code. */
  isStatic: boolean;
}

/** What is known around a diff. Paths are like those of the edits. */
export interface Scene {
  /** The programs that the checks run. */
  scripts?: readonly string[];
  workflow?: readonly string[];
  /** The errors that the diff answers, if it is a repair. */
  errors?: readonly FailingSite[];
  /** The tests that may exercise a file. */
  testsOf?(path: string): { path: string; text: string }[];
}
