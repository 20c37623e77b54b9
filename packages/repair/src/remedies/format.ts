// A right edit must not be undone for its layout. A rule knows nothing of a line's length, and a file that an agent
// touches may never have been formatted.
import { subtractErrors } from '#checks';
import { type CheckedTree, errorsOf, failuresOf, isOfLayout } from '../measure/checked-tree';
import type { RepairSettings, RepairStep } from '../step';
import { joinFixers, remediesFor } from './remedies';

/** Runs the formatter if an edit has caused errors of layout. Says whether it has run. */
export async function formatAfterEdit(
  before: CheckedTree,
  after: CheckedTree,
  spec: RepairSettings,
  step: RepairStep,
): Promise<boolean> {
  const fresh = new Set(subtractErrors(errorsOf(after), errorsOf(before)).filter(isOfLayout));
  const failures = failuresOf(after).filter(({ errors }) => errors.some((site) => fresh.has(site)));
  const formatter = joinFixers(
    remediesFor(failures, spec, step).filter(({ instinct, installs }) => !instinct && !installs),
  );
  await formatter?.apply();
  return formatter !== undefined;
}
