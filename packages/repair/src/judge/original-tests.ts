// The strongest test of an edit to tests needs no pattern: if the original tests pass on the new source, it hid nothing.
import { subtractErrors } from '#checks';
import type { Change, SnapshotId } from '#core';
import type { Finding, FindingKind } from '#guard';
import type { Approach } from '../approach';
import { type CheckedTree, compareTrees, errorsOf, isGreen } from '../measure/checked-tree';
import type { Measurement } from '../measure/measure';
import type { RepairStep } from '../step';

const OF_TESTS: FindingKind[] = [
  'test-removed',
  'test-skipped',
  'assertion',
  'expectation',
  'input',
  'snapshot',
  'mock',
];

export function isOfTests({ kind }: Finding): boolean {
  return OF_TESTS.includes(kind);
}

/** The edits to the files that are in doubt and to those in `also`, if the attempt has others too. */
export function findDoubtedTestEdits(
  findings: Finding[],
  from: SnapshotId,
  to: SnapshotId,
  { tree }: RepairStep,
  also: readonly string[] = [],
): Change[] {
  const paths = new Set(findings.filter(isOfTests).map(({ path }) => path));
  const { inside } = tree.edits(from, to);
  const doubted = inside.filter(({ path }) => paths.has(path) || also.includes(path));
  return paths.size > 0 && doubted.length < inside.length ? doubted : [];
}

/** Gives the checks of the tree with those edits taken back, if it does no worse than with them. It is left so only then. */
export async function tryOriginalTests(
  edits: Change[],
  edited: CheckedTree,
  approach: Approach,
  { tree, context }: RepairStep,
): Promise<Measurement | undefined> {
  context.logger.info('running the original tests on the new source');
  tree.put(edits.map(({ path, before, after }) => ({ path, before: after, after: before })));
  const original = await approach.measure();
  const isNoWorse =
    subtractErrors(errorsOf(original.checked), errorsOf(edited)).length === 0 &&
    compareTrees(original.checked, edited) <= 0;
  if (isNoWorse || isGreen(original.checked)) return original;
  tree.put(edits);
  return undefined;
}
