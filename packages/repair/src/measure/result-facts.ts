// What a repair reads off the result of a check.
import { join } from 'node:path';
import { type CheckResult, commandsOf, findProject, wasKilled } from '#checks';
import { hidesOthers } from '#diagnose';
import { lastProjectGraph } from '#disk';
import { type Problem, problemOf } from '#learning';
import type { GuardedStep, RepairStep } from '../step';

/** Those that were not listed count too. */
export function countErrors({ errors, diagnosis }: CheckResult): number {
  return errors.length + (diagnosis?.omitted ?? 0);
}

export function hasHidingError({ errors }: CheckResult): boolean {
  return errors.some(hidesOthers);
}

export function summarize(result: CheckResult): string {
  if (wasKilled(result)) return 'it timed out, or was killed';
  return result.diagnosis?.summary ?? result.digest;
}

/** Where the errors are: absolute where that is known, and else as the tool printed it. */
export function listErrorFiles(
  { errors }: CheckResult,
  { workspace }: Pick<RepairStep, 'workspace'>,
): string[] {
  return [
    ...new Set(
      errors.flatMap(({ path, file }) => (path === undefined ? (file ?? []) : join(workspace, path))),
    ),
  ];
}

/** The failure as instincts know it. */
export function describeProblem(failure: CheckResult, outer: RepairStep): Problem | undefined {
  const { diagnosis, command, cwd } = failure;
  if (!diagnosis) return undefined;
  const step = stepFor(failure, outer);
  const folders = [
    failure.task ? step.context.cwd : cwd,
    ...commandsOf(failure, step).map(({ folder }) => folder),
    step.workspace,
  ];
  const diagnostics = diagnosis.diagnostics.map(({ file, path, line, column, code, test, message }) => ({
    file: path === undefined ? file : join(step.workspace, path),
    line,
    column,
    code,
    test,
    message,
  }));
  return problemOf(
    { ...diagnosis, diagnostics },
    { root: step.tree.root, folders, command, project: step.job.project },
  );
}

/** The step as it would be in the project that a result is of. */
export function stepFor<Step extends GuardedStep>({ task }: Pick<CheckResult, 'task'>, step: Step): Step {
  const project = task && findProject(lastProjectGraph(step.workspace, step.context.env), task.project);
  if (!project) return step;
  const { name, folder, targets } = project;
  return { ...step, job: { ...step.job, project: name, folder, targets: Object.keys(targets) } };
}
