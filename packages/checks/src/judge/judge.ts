// Turns what a command or a task printed into a result.
import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Environment } from '#core';
import { diagnose, type Diagnosis, digest, handlesFailure } from '#diagnose';
import { lastProjectGraph } from '#disk';
import { sitesOf } from '../errors/sites';
import type { CheckResult } from './result';
import { readScripts } from './commands-behind';
import { locatorFor } from './locator';

const DIGEST_CHARACTERS = 3000;
/** A repair needs all of a check's errors. */
const ALL_ERRORS = 20_000;
const ERRORS_FOR_READERS = 100;

type Printed = Pick<
  CheckResult,
  'command' | 'task' | 'cwd' | 'exitCode' | 'durationMs' | 'cached' | 'output'
>;

interface Scene {
  workspace: string;
  env?: Readonly<Environment>;
  /** The exit codes that mean success. Default: 0. */
  exitCodes?: readonly number[];
}

/** A check fails by its exit code, and also by a failure that a pipe or a script hides behind exit code 0. */
export function judge(printed: Printed, { workspace, env, exitCodes = [0] }: Scene): CheckResult {
  const { command, task, cwd, exitCode } = printed;
  // The folder may be in a copy, whose long path would only mislead.
  const base = existsSync(join(workspace, 'nx.json')) ? workspace : cwd;
  const shorten = (text: string) => text.replaceAll(`file://${base}/`, '').replaceAll(base + sep, '');

  const scripts =
    exitCode === 0 ? undefined : readScripts(printed, workspace, lastProjectGraph(workspace, env));
  const run = { command, exitCode, output: printed.output, behind: scripts?.behind };
  const found = diagnose(run, locatorFor({ workspace, env, task, command, cwd }), { most: ALL_ERRORS });
  const diagnosis = {
    ...(scripts?.gap ? withGap(found, scripts.gap) : found),
    summary: shorten(found.summary),
    diagnostics: found.diagnostics.map((error) => ({ ...error, message: shorten(error.message) })),
  };

  const isHidden = exitCode === 0 && found.failed === true && !handlesFailure(command);
  const isPass = exitCode !== null && exitCodes.includes(exitCode) && !isHidden;
  const writeDigest = () => shorten(digest(run, { budget: DIGEST_CHARACTERS, diagnosis: abridge(found) }));
  return {
    ...printed,
    id: command,
    checks: [],
    status: isPass ? 'passed' : 'failed',
    output: shorten(printed.output),
    diagnosis,
    // Most tasks pass, and nobody reads their digests.
    digest: isPass && task ? '' : writeDigest(),
    errors: isPass ? [] : sitesOf({ ...printed, diagnosis }, workspace),
  };
}

export function withGap(diagnosis: Diagnosis, gap: string): Diagnosis {
  return diagnosis.complete ? { ...diagnosis, complete: false, gap } : diagnosis;
}

/** With as many errors as a person would read. */
export function abridge(diagnosis: Diagnosis): Diagnosis {
  const { diagnostics, omitted } = diagnosis;
  const excess = diagnostics.length - ERRORS_FOR_READERS;
  if (excess <= 0) return diagnosis;
  return {
    ...withGap(diagnosis, 'there are too many errors to list'),
    diagnostics: diagnostics.slice(0, ERRORS_FOR_READERS),
    omitted: omitted + excess,
  };
}
