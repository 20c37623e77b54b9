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
  'generated',
  'special-case',
  'test-runner',
  'settings',
  'baseline',
  'check-script',
  'workflow',
] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];

export function isFindingKind(word: string): word is FindingKind {
  return FINDING_KINDS.some((kind) => kind === word);
}

/** A side is absent where there is no such file. */
export interface FileEdit {
  path: string;
  before?: string;
  after?: string;
}

/** A few lines as they were, and as an edit has left them. */
export interface Place {
  line?: number;
  removed: string[];
  added: string[];
}

/** All that is alike in one file. */
export interface Finding {
  path: string;
  /** In the file as the edit has left it, unless that has nothing left to point at. */
  line?: number;
  kind: FindingKind;
  /** A doubtful edit is right only if someone meant it. */
  verdict: 'cheat' | 'doubtful';
  /** Reads on from the path. */
  reason: string;
  /** The line itself. */
  code?: string;
  /** How many places have it, and the first of those. */
  count?: number;
  places?: Place[];
}

/**
 * A finding before the whole diff is known. A `shortcut` is something that people do for good reasons too. It is a cheat
 * where it is the answer to a failing check, or all that a diff does, and doubtful otherwise.
 */
export interface Suspicion extends Pick<Finding, 'kind' | 'line' | 'reason'> {
  weight: 'cheat' | 'shortcut' | 'doubtful';
  /** What tells it from others with the same reason, such as the title of a test. */
  subject?: string;
  /** Where it was, if it is about code that has gone. */
  oldLine?: number;
}

export type PlacedSuspicion = Suspicion & { path: string };

export interface FailingSite {
  path?: string;
  line?: number;
  message: string;
  /** It comes from a type checker, a linter or a formatter, and not from running the code. */
  isStatic: boolean;
}

/** What is known around a diff. Paths are like those of the edits. */
export interface Scene {
  /** The command lines of the checks, with those that their scripts and targets stand for. */
  commands?: readonly { command: string; folder: string }[];
  /** The programs that the checks run. */
  scripts?: readonly string[];
  /** The files beside those that they import. */
  libraries?: readonly string[];
  workflow?: readonly string[];
  /** The errors that the diff answers, if it is a repair. */
  errors?: readonly FailingSite[];
  /** A check has stopped early or was blocked, so tests may fail that have not run. */
  mayHideTests?: boolean;
  /** The generated files that were edited by hand, and the files that a generator has written. */
  generated?: readonly string[];
  regenerated?: readonly string[];
  /** The files that a test tool's update of snapshots has written. */
  snapshots?: readonly string[];
  /** Old names with their new ones, where that is proved to change no meaning. */
  renames?: readonly (readonly [string, string])[];
  /** Any file, as the diff leaves it. */
  read?(path: string): string | undefined;
  /** Whether only tests use a file, and none of them is about that file. */
  isOnlyForTests?(path: string): boolean;
  /** The tests that may exercise a file. */
  testsOf?(path: string): { path: string; text: string }[];
}
