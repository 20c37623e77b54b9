import { type ErrorSite, findFailuresWith, type KnownResult } from '#checks';
import { getLatest, listOpenErrors } from '../state/queries';
import type { RepairState } from '../state/state';

/**
 * A tool that has left an error would leave it again. So each call gives the failures with an error that is new since
 * the call before.
 */
export function watchNewFailures(state: RepairState, isWanted: (error: ErrorSite) => boolean = () => true) {
  let offered = new Set<string>();
  return (): KnownResult[] => {
    const errors = listOpenErrors(state).filter(isWanted);
    const untried = errors.filter(({ id }) => !offered.has(id));
    offered = new Set(errors.map(({ id }) => id));
    return findFailuresWith(untried, getLatest(state).checked);
  };
}
