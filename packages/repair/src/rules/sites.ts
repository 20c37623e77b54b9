import type { ErrorSite } from '#checks';
import { groupBy } from '#disk';
import { isRuleSite } from '#rules';
import { codeFamilyOf } from '#syntax';
import type { RepairStep } from '../state/step';
import { toTreePath } from '../state/workspace';

/** Whether a rule could be learned from an error, or applied at it. */
export function suitsRules(error: ErrorSite): error is ErrorSite & { path: string } {
  return error.path !== undefined && codeFamilyOf(error.path) !== undefined && isRuleSite(error);
}

/** The errors that suit rules, by their files' paths in the tree. */
export function groupRuleSites(errors: readonly ErrorSite[], step: RepairStep): Map<string, ErrorSite[]> {
  const byPath = groupBy(errors.filter(suitsRules), ({ path }) => path);
  return new Map([...byPath].map(([path, sites]) => [toTreePath(path, step), sites]));
}
