// Runs on the base what has failed on the branch.
import { type ErrorSite, type Examination, inBaseCopy, leaveOldFailures, runCommand, sitesOf } from '#checks';
import type { TaskContext } from '#core';
import { messageOf } from '#disk';
import { examineRun } from '../commands/affected';
import type { Step } from '../kinds/kind';
import type { WorkflowCheck } from './checks';

/** `context` is the run's, before the check's own settings. */
export function withoutOldFailures(
  examinations: Examination[],
  check: WorkflowCheck,
  step: Step,
  context: TaskContext,
): Promise<Examination[]> {
  const { place, workspace, site } = step;
  const { base } = step.job;
  if (base === undefined) throw new Error('A job with "onlyNew" has a base.');
  return leaveOldFailures(examinations, { base, workspace }, async (failed) => {
    context.logger.info(`checking the base, ${base.slice(0, 10)}, for the same failures`);
    try {
      return await inBaseCopy({ place, base, workspace, installer: site }, context, (copy) =>
        examineBase(failed, check, check.stepIn(copy.context)),
      );
    } catch (error) {
      context.signal.throwIfAborted();
      context.logger.warn(`The base could not be checked, so its failures count as new: ${messageOf(error)}`);
      return new Map();
    }
  });
}

async function examineBase(
  failed: Examination[],
  { entry }: WorkflowCheck,
  step: Step,
): Promise<Map<string, ErrorSite[]>> {
  const { workspace, context } = step;
  const isOfTargets = entry.kind.key === 'nx' || entry.kind.key === 'affected';
  const found = isOfTargets
    ? await examineTasks(failed, step)
    : ((await entry.kind.check?.(entry.spec, step)) ?? []);
  context.signal.throwIfAborted();
  const broken = found.find(({ command }) => command === 'nx run-many');
  if (broken) throw { message: broken.diagnosis?.summary };
  return new Map(found.map((one) => [one.command, sitesOf(one, workspace)]));
}

async function examineTasks(
  failed: Examination[],
  { workspace, context, site: { env } }: Step,
): Promise<Examination[]> {
  const site = { workspace, context, env };
  const tasks = failed.flatMap((one) => one.tasks ?? []);
  const list = (key: 'target' | 'project') => [...new Set(tasks.map((task) => task[key]))].join(',');
  const words = ['run-many', `--targets=${list('target')}`, `--projects=${list('project')}`, '--skip-sync'];
  const runs = tasks.length > 0 ? await runCommand(words, site) : [];
  return runs.map((run) => examineRun(run, site, 0));
}
