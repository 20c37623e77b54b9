// What an attempt did to the errors, by their identity and not by their number.
import {
  type CheckResult,
  dependenciesOf,
  type ErrorSite,
  FORMAT_CHECK,
  hasPassed,
  idOf,
  isBlocked,
  subtractErrors,
  tasksBefore,
  wasKilled,
} from '#checks';
import type { GraphProject } from '#disk';
import { type CheckedTree, errorsOf, failuresOf } from './checked-tree';
import { countErrors, hasHidingError } from './result-facts';

export interface Difference {
  mended: ErrorSite[];
  /** They could not be seen before: their check did not run, or stopped at an error that is now mended. */
  revealed: ErrorSite[];
  /** The attempt caused them. */
  broken: ErrorSite[];
  /** Tests that it broke in a project that does not compile yet, as half of a rename does. They may pass once it does. */
  premature: ErrorSite[];
  /** A check that passed now fails, or fewer tests pass. */
  hasLostGround: boolean;
  /** Errors may only seem to be gone: a check now hangs, waits for another or cannot parse a file. */
  hidesErrors: boolean;
}

export function compareErrors(
  before: CheckedTree,
  after: CheckedTree,
  graph: readonly GraphProject[],
): Difference {
  const earlier = new Map(before.results.map((result) => [result.id, result]));
  const failedTasks = new Set(failuresOf(before).flatMap(({ task }) => (task ? idOf(task) : [])));
  // Where Nx itself failed, no task of that check had its turn.
  const checksWithoutTasks = failuresOf(before).flatMap(({ task, command, checks }) =>
    task || command === FORMAT_CHECK ? [] : checks,
  );
  const wasHidden = (result: CheckResult) => {
    const old = earlier.get(result.id);
    if (old) return !hasPassed(old) && hasGotFurther(old, result);
    return (
      result.checks.some((check) => checksWithoutTasks.includes(check)) ||
      (!!result.task && tasksBefore(graph, result.task).some((task) => failedTasks.has(idOf(task))))
    );
  };

  const failures = failuresOf(after);
  const inHidden = new Set(failures.filter(wasHidden).flatMap(({ errors }) => errors.map(({ id }) => id)));
  const fresh = subtractErrors(errorsOf(after), errorsOf(before));
  const ran = new Set(after.results.flatMap((result) => (isBlocked(result) ? [] : result.id)));
  const pairs = failures.flatMap((verdict) => {
    const old = earlier.get(verdict.id);
    return wasHidden(verdict) ? [] : { old, verdict };
  });
  const mended = subtractErrors(errorsOf(before), errorsOf(after));
  const caused = fresh.filter(({ id }) => !inHidden.has(id));
  const premature = new Set(mended.some(isOfCompiler) ? testsOfUncompiled(caused, after, graph) : []);
  return {
    mended,
    revealed: fresh.filter(({ id }) => inHidden.has(id)),
    broken: caused.filter((error) => !premature.has(error)),
    premature: [...premature],
    hasLostGround: pairs.some(
      ({ old, verdict }) => !old || hasPassed(old) || passedTests(verdict) < passedTests(old),
    ),
    hidesErrors:
      failuresOf(before).some(({ id, task }) => task && !ran.has(id)) ||
      pairs.some(({ old, verdict }) => isCutShort(verdict) && !(old && isCutShort(old))),
  };
}

export function isOfCompiler({ category }: ErrorSite): boolean {
  return category === 'typecheck' || category === 'build';
}

/** Those of some errors that are failed tests of a project which does not compile on a tree. */
export function testsOfUncompiled(
  errors: ErrorSite[],
  tree: CheckedTree,
  graph: readonly GraphProject[],
): ErrorSite[] {
  const uncompiled = new Set(errorsOf(tree).flatMap((error) => (isOfCompiler(error) && error.project) || []));
  const waits = (project: string) =>
    uncompiled.has(project) || dependenciesOf(graph, project).some(({ name }) => uncompiled.has(name));
  return errors.filter(({ test, project }) => test !== undefined && project !== undefined && waits(project));
}

function hasGotFurther(before: CheckResult, after: CheckResult): boolean {
  if (isBlocked(before) || (isCutShort(before) && !isCutShort(after))) return true;
  const hasUnread = countErrors(before) > before.errors.length;
  if (hasUnread && countErrors(after) < countErrors(before)) return true;
  // A test file that could not be loaded now runs, or a chain of commands has reached its tests.
  const moreTestsRan = (after.diagnosis?.tests?.total ?? 0) > (before.diagnosis?.tests?.total ?? 0);
  return moreTestsRan && passedTests(after) >= passedTests(before);
}

function isCutShort(result: CheckResult): boolean {
  return hasHidingError(result) || wasKilled(result);
}

function passedTests({ diagnosis }: CheckResult): number {
  return diagnosis?.tests?.passed ?? 0;
}
