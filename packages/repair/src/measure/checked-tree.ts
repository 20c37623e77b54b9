import {
  type CheckResult,
  distinctErrors,
  type ErrorSite,
  hasFailed,
  listUnpassed,
  wasKilled,
} from '#checks';
import type { SnapshotId } from '#core';
import { countErrors, hasHidingError } from './result-facts';

/** A state of the tree, and how the checks do on it. It is JSON, so that a repair can wait for a person. */
export interface CheckedTree {
  mark: SnapshotId;
  /** The content that the checks began on. If it is not the mark's, a file changed while they ran. */
  ranOn?: string;
  results: CheckResult[];
}

export function isGreen({ results }: CheckedTree): boolean {
  return listUnpassed(results).length === 0;
}

/** Without the tasks that they block. */
export function failuresOf({ results }: CheckedTree): CheckResult[] {
  return results.filter(hasFailed);
}

/** Below zero if `left` is better. Fewer errors prove nothing while a check hangs or is blocked, a file cannot be parsed or tests have gone. */
export function compareTrees(left: CheckedTree, right: CheckedTree): number {
  const rightScores = scoreTree(right);
  const gaps = scoreTree(left).map((score, index) => score - (rightScores[index] as number));
  return gaps.find((gap) => gap !== 0) ?? 0;
}

export function errorsOf({ results }: CheckedTree): ErrorSite[] {
  return distinctErrors(results.flatMap(({ errors }) => errors));
}

export function isOfLayout({ category, code }: ErrorSite): boolean {
  return category === 'format' || code === 'prettier/prettier';
}

/** The weightiest first. Less is better. */
function scoreTree(tree: CheckedTree): number[] {
  const failures = failuresOf(tree);
  const add = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);
  return [
    listUnpassed(tree.results).length,
    failures.filter(wasKilled).length,
    failures.filter(hasHidingError).length,
    -add(tree.results.map(({ diagnosis }) => diagnosis?.tests?.passed ?? 0)),
    add(failures.map(countErrors)),
  ];
}
