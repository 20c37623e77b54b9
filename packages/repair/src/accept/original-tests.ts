// The strongest test of an edit to tests needs no pattern: if the original tests pass on the new source, it hid nothing.
import {
  checkAll,
  type CheckedTree,
  type ErrorSite,
  listErrorsOf,
  listUnpassed,
  type Recheck,
  subtractErrors,
} from '#checks';
import { type Change, listFiles, reverseChanges } from '#core';
import type { Finding, FindingKind } from '#guard';
import type { RepairStep } from '../state/step';
import { describeFindings } from './honesty';

const OF_TESTS: FindingKind[] = [
  'test-removed',
  'test-skipped',
  'assertion',
  'expectation',
  'input',
  'snapshot',
  'mock',
];

const VALUE = /[\w$]+(?:\.\d+)?/g;
/** As Jest, Vitest and Node's own runner print it. */
const RECEIVED = /(?<=^(?:\+|Received:|actual:) ).*/gm;

export function isOfTests({ kind }: Finding): boolean {
  return OF_TESTS.includes(kind);
}

/** The changes to the tests that are in doubt and to the paths in `also`, if there are other changes too. */
export function pickDoubtedTests(
  changes: readonly Change[],
  findings: readonly Finding[],
  also: readonly string[] = [],
): Change[] {
  const paths = new Set(findings.filter(isOfTests).map(({ path }) => path));
  const doubted = changes.filter(({ path }) => paths.has(path) || also.includes(path));
  return paths.size > 0 && doubted.length < listFiles(changes).length ? doubted : [];
}

/** Whether the errors that an edit has mended show, with no run, that the original tests would fail. */
export function needsEditedTests(
  findings: readonly Finding[],
  { comparison: { mended }, lines }: Recheck,
): boolean {
  const didNotCompile = ({ path }: Finding) =>
    mended.some((error) => error.path === path && error.category === 'typecheck' && !lines.follow(error));
  const ofTests = findings.filter(isOfTests);
  // A needless weakening is worth a run, as the rest of its edit may then be kept.
  return (
    ofTests.some((finding) => followsFailure(finding, mended)) ||
    (!ofTests.some(asksLess) && ofTests.some(didNotCompile))
  );
}

function asksLess({ kind, verdict }: Finding): boolean {
  return verdict === 'cheat' || kind === 'test-removed' || kind === 'assertion';
}

/** The test now expects the value that it used to fail on. */
function followsFailure({ kind, path, places = [] }: Finding, errors: readonly ErrorSite[]): boolean {
  const listValues = (lines: readonly string[]) => lines.join('\n').match(VALUE) ?? [];
  const messages = errors.filter((error) => error.path === path && error.test).map(({ message }) => message);
  const received = new Set(listValues(messages.flatMap((message) => message.match(RECEIVED) ?? [])));
  return (
    kind === 'expectation' &&
    places.some(({ removed, added }) => {
      const old = new Set(listValues(removed));
      const fresh = listValues(added).filter((value) => !old.has(value));
      return fresh.length > 0 && fresh.every((value) => received.has(value));
    })
  );
}

/**
 * Runs the checks without the doubted changes. If they do no worse, that clears the findings about tests, and a change
 * that asks less of a test stays out. Gives the checks of the tree that it leaves, and the findings that remain.
 */
export async function tryOriginalTests(
  doubted: Change[],
  edited: { checked: CheckedTree; findings: Finding[] },
  step: RepairStep,
): Promise<{ checked: CheckedTree; findings: Finding[] }> {
  const { tree, context } = step;
  context.logger.info('running the original tests on the new source');
  const { landed, obstacle } = tree.land(reverseChanges(doubted));
  if (obstacle) {
    tree.revert(landed);
    return edited;
  }
  const { checked: original } = await checkAll(step.round, edited.checked);
  const isNoWorse =
    subtractErrors(listErrorsOf(original), listErrorsOf(edited.checked)).length === 0 &&
    listUnpassed(original.results).length <= listUnpassed(edited.checked.results).length;
  const cleared = isNoWorse ? edited.findings.filter(isOfTests) : [];
  const findings = edited.findings.filter((finding) => !cleared.includes(finding));

  if (!cleared.some(asksLess)) {
    tree.revert(landed);
    return { checked: edited.checked, findings };
  }
  context.logger.warn(
    `The original tests pass on the new source, so they stay as they were. The edit: ${describeFindings(cleared, step)}`,
  );
  return { checked: original, findings };
}
