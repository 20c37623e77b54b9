import type { SnapshotId } from '#core';
import { sha256 } from '#disk';
import { distinctErrors, type ErrorSite } from '../errors/sites';
import { type CheckResult, hasFailed, listUnpassed } from '../judge/result';

export interface KnownResult extends CheckResult {
  /** Errors that are no longer in `errors`, though no run of this check has shown that they are gone. */
  presumed?: ErrorSite[];
  /** The check did not run: a warm TypeScript gave this result, for a tree with this content. */
  warmOn?: string;
}

/** A state of the tree, and what is known of the checks on it. It is JSON. */
export interface CheckedTree {
  mark: SnapshotId;
  /** The latest of each check, which may be from an earlier tree. Its errors are those that are taken to be left. */
  results: KnownResult[];
  /** Every check that the repair owes has run on this tree. */
  isComplete: boolean;
  /** The content that they began on. If it is not the mark's, a file changed while they ran. */
  ranOn?: string;
  /** An edit has kept a check from showing the errors that it had. */
  hidesErrors?: boolean;
}

export function isGreen({ results, isComplete }: CheckedTree): boolean {
  return isComplete && listUnpassed(results).length === 0;
}

/** The results that have an error left. */
export function listFailures({ results }: CheckedTree): KnownResult[] {
  return results.filter((result) => hasFailed(result) && result.errors.length > 0);
}

export function listErrorsOf({ results }: Pick<CheckedTree, 'results'>): ErrorSite[] {
  return distinctErrors(results.flatMap(({ errors }) => errors));
}

/** The results that report any of some errors. */
export function findFailuresWith(errors: readonly ErrorSite[], checked: CheckedTree): KnownResult[] {
  const ids = new Set(errors.map(({ id }) => id));
  return listFailures(checked)
    .filter((failure) => failure.errors.some(({ id }) => ids.has(id)))
    .sort((left, right) => left.command.localeCompare(right.command, 'en'));
}

/** Equal for two trees with the same errors on the same lines. */
export function hashErrors(checked: CheckedTree): string {
  const places = listErrorsOf(checked).map(({ id, line }) => `${id}:${line}`);
  return sha256([...places.sort(), countUnlisted(checked)].join());
}

/** The errors that the tools have counted and not shown. */
export function countUnlisted({ results }: CheckedTree): number {
  return results.reduce((total, { diagnosis }) => total + (diagnosis?.omitted ?? 0), 0);
}

export function isOfLayout({ category, code }: ErrorSite): boolean {
  return category === 'format' || code === 'prettier/prettier';
}
