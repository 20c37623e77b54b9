// Whether a failed run's list of errors is complete. In doubt it is not: a complete list can excuse a failure.
import { explainFailure, type Failure } from '../failure/causes';
import { listSteps } from '../command/behind';
import type { Step } from '../command/steps';
import type { Sighting } from '../output/evidence';
import { type Reading, readRun } from '../failure/reading';
import { findWarningLimit } from '../failure/warnings';
import { plural } from '../text/plural';
import { findChainGap } from './chains';
import { hidesOthers } from './hiding';
import { findStop } from './stops';
import { findUnreadError } from './unread';

const BAIL =
  /^--?(?:bail|nx-?bail|fail-?fast|exitfirst|maxfail|max-failures|stop-on-\w+|stopBuildOnErrors)(?:$|=(?!0$|false$))/i;
const SHORT_BAIL = /^(?:(?:pytest|playwright) -[qvs]*x[qvs]*|(?:jest|mocha) -b|unittest -f)$/;

/** Why the check may have errors that are not in the list, as a clause. `most` errors fit in the list. */
export function findGap(reading: Reading, failure: Failure, most: number): string | undefined {
  const { exitCode, lines } = reading;
  const { causes, commands, dropped } = failure;
  if (exitCode === null || exitCode === 124 || (exitCode > 128 && exitCode < 160))
    return 'the command was killed or timed out';
  const stop = findStop(lines) ?? listSteps(commands).map(findFlagGap).find(Boolean);
  if (stop) return stop;
  if (dropped > 0 || causes.length > most) return `there are more than ${plural(most, 'error')}`;

  const reported = causes.flatMap(({ category }) => category ?? []);
  const outputs = splitFailedTasks(reading);
  if (!outputs) return findListGap(reading, failure) ?? findChainGap(commands, reported);
  return findTaskGap(outputs, causes, most) ?? findChainGap({ ...commands, echoed: [] }, reported);
}

function findFlagGap(step: Step): string | undefined {
  const { program, args } = step;
  const bail = args.find((word) => BAIL.test(word) || SHORT_BAIL.test(`${program} ${word}`));
  if (bail) return `${bail} stops ${program} at a failure`;
  const hidesWarnings = args.includes('--quiet') && findWarningLimit(step) < Infinity;
  return hidesWarnings ? '--quiet hides warnings that can fail the check' : undefined;
}

function findListGap(reading: Reading, failure: Failure): string | undefined {
  const { causes, warningsFail } = failure;
  if (causes.length === 0 || causes.some(isUncertain)) return 'no error was recognised for certain';
  const { totals } = reading.evidence;
  const missing = totals.errors.missing + totals.missingTests + (warningsFail ? totals.warnings.missing : 0);
  if (missing > 0) return `the tool counts ${plural(missing, 'error')} more than could be read`;
  for (const cause of causes) {
    const gap = findCauseGap(cause, reading, failure);
    if (gap) return gap;
  }
  const unread = findUnreadError(reading, causes);
  return unread === undefined ? undefined : `a line was not understood: ${unread.trim()}`;
}

function isUncertain({ weight, isGuess }: Sighting): boolean {
  return isGuess === true || (weight !== 'error' && weight !== 'hint');
}

function findCauseGap(cause: Sighting, reading: Reading, { commands }: Failure): string | undefined {
  const { category, code, file, test, at } = cause;
  if (hidesOthers(cause)) return `${/^TS\d/.test(code ?? '') ? code : 'a syntax error'} hides other errors`;
  if (category === 'build' || (category === undefined && reading.announced === 'build'))
    return 'a build stops at its first errors';
  const isThrown = test === undefined && /(?:Error|Exception)$/.test(code ?? '');
  if (category === 'runtime' || isThrown) return 'a crash ends the run at its first error';
  if (test !== undefined) return reading.evidence.totals.covers(at) ? undefined : 'the tests have no total';
  if (file === undefined) return 'an error has no place';
  if (category === 'test') return 'there is an error outside the tests';
  if (category === 'shell' || category === 'install') return 'a command could not be run';
  // Only its parser reports without a rule's name, and no rule runs on such a file.
  const isUnparsed = !code && commands.given.flat().some(({ program }) => program === 'oxlint');
  return isUnparsed ? 'a syntax error hides other errors' : undefined;
}

/** The output of each failed task, where Nx has run several tasks. */
function splitFailedTasks({ tasks }: Reading): Map<string, string> | undefined {
  if (tasks.failed.length === 0) return undefined;
  const sections = tasks
    .split()
    .map((section) => ({ ...section, id: `${section.project}:${section.target}` }));
  const outputs = new Map(tasks.failed.map(({ project, target }) => [`${project}:${target}`, '']));
  if (outputs.size === 1 && sections.every(({ id }) => outputs.has(id))) return undefined;
  for (const { id, failed, output } of sections) if (failed) outputs.set(id, `${outputs.get(id)}\n${output}`);
  return outputs;
}

/** One task's errors must not stand in for another's, so each task is read alone. */
function findTaskGap(outputs: Map<string, string>, causes: Sighting[], most: number): string | undefined {
  const listed = new Set(causes.map(({ message }) => message));
  for (const [id, output] of outputs) {
    const reading = readRun({ command: '', exitCode: 1, output }, most);
    const failure = explainFailure(reading);
    const gap = findGap(reading, failure, most);
    if (gap) return `in ${id}, ${gap}`;
    if (failure.causes.some(({ message }) => !listed.has(message))) return `errors of ${id} are not listed`;
  }
  return undefined;
}
