export interface Run {
  command: string;
  /** `null` when the process was killed, or its exit code is not known. */
  exitCode: number | null;
  /** Standard output and standard error, as they came. */
  output: string;
  /**
   * The command lines that `command` stands for: an Nx target's commands, package scripts, a shell script's text.
   * Each comes after the line that calls it. Commands that run one after another are one line, joined with `&&`.
   */
  behind?: readonly string[];
}

export type Category =
  'test' | 'lint' | 'typecheck' | 'build' | 'format' | 'install' | 'git' | 'runtime' | 'shell' | 'none';

export interface Diagnostic {
  /** As the tool printed it, so often relative to the tool's folder. */
  file?: string;
  /** The same file from the root of the Nx workspace. */
  path?: string;
  /** The Nx project that has the file, or else the one whose task printed the error. */
  project?: string;
  line?: number;
  /** In UTF-16 units, as JavaScript counts, if a locator could read the file. Otherwise as the tool counts. */
  column?: number;
  code?: string;
  /** The name of the test that failed. */
  test?: string;
  /** The error in the tool's own words, at most 600 characters. */
  message: string;
}

export interface TestCounts {
  passed: number;
  failed: number;
  skipped: number;
  total: number;
}

export interface Diagnosis {
  /** `null` where the output cannot tell; the summary then says why. */
  failed: boolean | null;
  /** `none` unless the run failed. */
  category: Category;
  /** Equal for the same root cause in another file, line, project or run. `null` unless the run failed. */
  fingerprint: string | null;
  /** One line. */
  summary: string;
  /** Root cause first. Empty unless the run failed. */
  diagnostics: Diagnostic[];
  /** How many more diagnostics the output holds, or the tool has counted and not shown. */
  omitted: number;
  /** False when the output shows only that the run failed, not why. The fingerprint then says little. */
  causeFound: boolean;
  /** `diagnostics` holds every error that the check has. True for a pass, and false where the verdict is `null`. */
  complete: boolean;
  /** Why the list is not complete, as a clause: "Biome left out 5 diagnostics". */
  gap?: string;
  tests?: TestCounts;
}

/** The target may end in a configuration. */
export interface NxTask {
  project: string;
  target: string;
}

/** The Nx tasks that may have printed an error. */
export interface Printers {
  tasks: readonly NxTask[];
  /** There is just one, and the output leaves no doubt of it. */
  sure: boolean;
}

/** Where an error is in its file, by a tool that does not count columns in UTF-16 units. */
export interface Position {
  line: number;
  column: number;
  unit: 'byte' | 'code point';
}

/** Finds an error in a workspace, which takes a look at the disk. It gives a position's column in UTF-16 units. */
export type Locator = (
  file: string | undefined,
  printers: Printers,
  position?: Position,
) => Pick<Diagnostic, 'path' | 'project' | 'column'>;
