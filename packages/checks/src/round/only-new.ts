// Leaves alone the failures that the base has too. Only what ran and was read can be excused.
import type { TaskContext } from '#core';
import { messageOf } from '#disk';
import { inBaseCopy } from '../branch/base-copy';
import { listErrors } from '../errors/describe';
import { type ErrorSite, subtractErrors } from '../errors/sites';
import { type CheckResult, hasFailed } from '../judge/result';
import { type Batch, BatchRunner } from './check';
import { runBlockedTasks } from './unblock';

/** What a commit does stays the same, so the base is asked once about each command. */
const baseErrors = new Map<string, ErrorSite[]>();

interface Comparison {
  batch: Batch;
  runner: BatchRunner;
  /** The run's, before the checks' own settings. */
  context: TaskContext;
}

export async function leaveOldFailures(
  results: CheckResult[],
  comparison: Comparison,
): Promise<CheckResult[]> {
  const excuse = (ran: CheckResult[]) => excuseByBase(ran, comparison);
  return runBlockedTasks(await excuse(results), comparison.runner, excuse);
}

async function excuseByBase(results: CheckResult[], comparison: Comparison): Promise<CheckResult[]> {
  const { batch, runner, context } = comparison;
  const failures = results.filter(hasFailed);
  for (const { command, diagnosis } of failures) {
    if (diagnosis?.gap === undefined) continue;
    context.logger.warn(
      `All errors of \`${command}\` count as new, since it may have more than were read: ${diagnosis.gap}.`,
    );
  }

  // A failure of Nx itself says nothing of the tasks, and `nx format:check` sees only the branch's files.
  const comparable = failures.filter(
    ({ diagnosis, task }) => diagnosis?.complete && (task || runner.runsCommand),
  );
  const settings = batch.map(([, check]) => check.settings).at(0);
  const keyOf = ({ command, cwd }: CheckResult) =>
    JSON.stringify([runner.site.job.base, settings, cwd, command]);
  const unknown = comparable.filter((failure) => !baseErrors.has(keyOf(failure)));
  const onBase = unknown.length > 0 ? await checkBase(unknown, comparison) : [];
  for (const failure of unknown) {
    const counterpart = onBase.find(({ command }) => command === failure.command);
    baseErrors.set(keyOf(failure), counterpart?.old ?? []);
  }
  return results.map((result) =>
    comparable.includes(result) ? excuseErrors(result, baseErrors.get(keyOf(result)) as ErrorSite[]) : result,
  );
}

/** Every error of the results is `old`. */
async function checkBase(
  failures: CheckResult[],
  { batch, runner, context }: Comparison,
): Promise<CheckResult[]> {
  const { site } = runner;
  const { place, workspace, job } = site;
  if (job.base === undefined) throw new Error('A job with "onlyNew" has a base.');
  context.logger.info(`checking the base, ${job.base.slice(0, 10)}, for the same failures`);
  const excuseAll = (ran: CheckResult[]) =>
    Promise.resolve(ran.map((result) => excuseErrors(result, result.errors)));
  try {
    return await inBaseCopy({ place, base: job.base, workspace, installer: site }, context, async (copy) => {
      const baseRunner = new BatchRunner(batch, copy.context);
      // The copy is neither synced nor part of the run's tree.
      baseRunner.site.readOnly = true;
      const results = await baseRunner.run({ again: failures });
      context.signal.throwIfAborted();
      const failureOfNx = results.find((result) => hasFailed(result) && !result.task && !runner.runsCommand);
      if (failureOfNx) throw new Error(failureOfNx.diagnosis?.summary);
      return runBlockedTasks(await excuseAll(results), baseRunner, excuseAll);
    });
  } catch (error) {
    context.signal.throwIfAborted();
    context.logger.warn(`The base could not be checked, so its failures count as new: ${messageOf(error)}`);
    return [];
  }
}

function excuseErrors(result: CheckResult, oldErrors: readonly ErrorSite[]): CheckResult {
  const { diagnosis } = result;
  const errors = subtractErrors(result.errors, oldErrors);
  if (errors.length === result.errors.length) return result;
  const newErrors = new Set(errors);
  const [firstError] = errors;
  const [summary = ''] = firstError?.message.split('\n') ?? [];
  return {
    ...result,
    status: firstError ? 'failed' : 'passed',
    errors,
    old: result.errors.filter((error) => !newErrors.has(error)),
    digest: listErrors(errors, { whole: true }),
    diagnosis: diagnosis && { ...diagnosis, diagnostics: errors, fingerprint: null, summary },
    outcome: undefined,
  };
}
