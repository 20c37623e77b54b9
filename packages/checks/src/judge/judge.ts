import { sep } from 'node:path';
import { diagnose, type Diagnosis, digest, handlesFailure, type Locator, type Run } from '#diagnose';

const DIGEST_CHARACTERS = 3000;
/** A repair needs all of a check's errors. */
export const ALL_ERRORS = 20_000;

/** What one run of a check means. */
export interface Judgement extends Run {
  passed: boolean;
  diagnosis: Diagnosis;
  /** Scrubbed, and short enough for a prompt. */
  digest: string;
}

export interface JudgeOptions {
  /** Paths are told from this folder. It may be in a copy, whose long path would only mislead. */
  base?: string;
  locate?: Locator;
  /** The exit codes that mean success. Default: 0. */
  exitCodes?: readonly number[];
  /** Where the reader finds the whole output. */
  logPath?: string;
  budget?: number;
  /** How many errors to keep. */
  most?: number;
}

/**
 * A check fails by its exit code, and also by a failure that a pipe or a script hides behind exit code 0.
 * `exitCode` is null if it timed out or was killed.
 */
export function judge(run: Run, scene: JudgeOptions = {}): Judgement {
  const { base, locate, exitCodes = [0], logPath, budget = DIGEST_CHARACTERS } = scene;
  const shorten = (text: string) =>
    base === undefined ? text : text.replaceAll(`file://${base}/`, '').replaceAll(base + sep, '');
  const { command, exitCode } = run;
  const diagnosis = diagnose(run, locate, { most: scene.most });
  const isHidden = exitCode === 0 && diagnosis.failed === true && !handlesFailure(command);
  return {
    command,
    exitCode,
    output: shorten(run.output),
    passed: exitCode !== null && exitCodes.includes(exitCode) && !isHidden,
    diagnosis: {
      ...diagnosis,
      summary: shorten(diagnosis.summary),
      diagnostics: diagnosis.diagnostics.map((one) => ({ ...one, message: shorten(one.message) })),
    },
    get digest() {
      return shorten(digest(run, { budget, locate, logPath }));
    },
  };
}
