import { join } from 'node:path';
import { type CheckResult, commandsOf } from '#checks';
import { type Problem, problemOf } from '#learning';
import type { RepairStep } from '../state/step';
import { enterProject } from '../state/workspace';

/** The failure as instincts know it. */
export function describeProblem(failure: CheckResult, outer: RepairStep): Problem | undefined {
  const { diagnosis, command, cwd, errors } = failure;
  if (!diagnosis) return undefined;
  const step = enterProject(failure, outer);
  const folders = [
    failure.task ? step.context.cwd : cwd,
    ...commandsOf(failure, step).map(({ folder }) => folder),
    step.workspace,
  ];
  const known = diagnosis.diagnostics.length > 0 ? errors : [];
  const diagnostics = known.map(({ file, path, line, column, code, test, message }) => ({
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
