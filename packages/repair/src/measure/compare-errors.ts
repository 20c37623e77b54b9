// What an attempt did to the errors, by their identity and not by their number.
import { dependenciesOf, type ErrorSite, idOf, subtractErrors, tasksBefore } from '#checks';
import type { GraphProject } from '#disk';
import { type CheckedTree, type CheckOutcome, errorsOf, failuresOf } from './checked-tree';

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
  const earlier = new Map(before.verdicts.map((verdict) => [verdict.id, verdict]));
  const failedTasks = new Set(failuresOf(before).flatMap(({ task }) => (task ? idOf(task) : [])));
  // Where Nx itself failed, no task had its turn.
  const hadNoTurn = failuresOf(before).some(
    ({ id, index, task }) => !task && id !== String(index) && !/format/.test(id),
  );
  const wasHidden = (verdict: CheckOutcome) => {
    const old = earlier.get(verdict.id);
    if (old) return !old.passed && hasGotFurther(old, verdict);
    return (
      hadNoTurn ||
      (!!verdict.task && tasksBefore(graph, verdict.task).some((task) => failedTasks.has(idOf(task))))
    );
  };

  const failures = failuresOf(after);
  const inHidden = new Set(failures.filter(wasHidden).flatMap(({ sites }) => sites.map(({ id }) => id)));
  const fresh = subtractErrors(errorsOf(after), errorsOf(before));
  const ran = new Set(after.verdicts.map(({ id }) => id));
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
      ({ old, verdict }) => !old || old.passed || passedTests(verdict) < passedTests(old),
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

function hasGotFurther(before: CheckOutcome, after: CheckOutcome): boolean {
  if (isCutShort(before) && !isCutShort(after)) return true;
  if (before.blocked && String(before.blocked.tasks.map(idOf)) !== String(after.blocked?.tasks.map(idOf)))
    return true;
  const hasUnread = before.errors > before.sites.length;
  if (hasUnread && after.errors < before.errors) return true;
  // A test file that could not be loaded now runs, or a chain of commands has reached its tests.
  const moreTestsRan = (after.tests?.total ?? 0) > (before.tests?.total ?? 0);
  return moreTestsRan && passedTests(after) >= passedTests(before);
}

function isCutShort({ unparsable, exitCode, blocked }: CheckOutcome): boolean {
  return unparsable || exitCode === null || blocked !== undefined;
}

function passedTests({ tests }: CheckOutcome): number {
  return tests?.passed ?? 0;
}
