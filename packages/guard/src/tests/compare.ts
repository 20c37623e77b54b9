// Compares the tests before an edit with those after it. A test may follow the code, and may not ask less of it.
import { groupBy } from '#disk';
import type { Diff } from '../edit/change';
import { isTestFile } from '../edit/files';
import { Bag, subtract } from '../edit/lines';
import type { PlacedSuspicion, Suspicion } from '../finding';
import type { Assertion } from './assertions';
import type { Case } from './cases';
import { compareAssertions, demandOf, isWithin, type Setting } from './compare-assertions';
import type { TestEdit } from './edit';
import { isWeak } from './matchers';

/** What a test is given and expects cannot make a check pass while every test is known to pass. */
const OF_VALUES = ['expectation', 'input', 'mock'];

type Placed = Case & { path: string };

export function compareTests(edits: readonly TestEdit[], diff: Diff): PlacedSuspicion[] {
  const listCases = (side: 'before' | 'after') =>
    edits.flatMap(({ path, [side]: cases }) => cases.map((test) => ({ ...test, path })));
  const [before, after] = [listCases('before'), listCases('after')];
  const pairs = pairCases(before, after);
  const paired = new Set(pairs.values());
  const fresh = after.filter((test) => !paired.has(test));
  const deleted = new Set(edits.filter(({ isDeleted }) => isDeleted).map(({ path }) => path));
  const getTwinKey = (test: Case) => `${test.title}\n${describeContent(test)}`;
  const remaining = new Set(after.filter(({ isSkipped, title }) => title && !isSkipped).map(getTwinKey));
  // An assertion may move to a new test, or out of all tests into a helper.
  const spare = new Bag(
    fresh
      .filter(({ isSkipped }) => !isSkipped)
      .flatMap(({ assertions }) => assertions.filter(({ shields }) => shields.length === 0).map(demandOf)),
  );

  const gainedValues = listGainedValues(after, [...pairs.keys()]);

  const ofOld = before.flatMap((old): PlacedSuspicion[] => {
    const partner = pairs.get(old);
    if (partner && !deleted.has(partner.path)) {
      const setting = { diff, hadStaticError: diff.errorsIn(old.path).some(({ isStatic }) => isStatic) };
      return compareCase(old, partner, spare, setting).map((found) => ({ ...found, path: partner.path }));
    }
    const hasMoved =
      old.assertions.every((assertion) => spare.take(demandOf(assertion))) &&
      (old.assertions.length > 0 || !old.title);
    if (hasMoved || old.isSkipped || remaining.has(getTwinKey(old))) return [];
    const found = suspectRemoval(old, deleted.has(old.path), diff);
    // Outside a repair, a test goes with its code, and one that asserts nothing is no loss.
    if (!diff.isRepair && (found.weight === 'doubtful' || old.assertions.length === 0)) return [];
    // It may have become a row of a table.
    const isFolded =
      old.values.length > 0 && old.values.every((value) => gainedValues.get(old.path)?.has(value));
    return [isFolded ? { ...found, weight: 'doubtful' } : found];
  });
  const ofFresh = fresh.flatMap((test) => examineNewTest(test, diff) ?? []);
  const ofFiles = edits.flatMap(({ path, suspicions }) => suspicions.map((found) => ({ ...found, path })));

  const broken = new Set(edits.filter(({ wasBroken }) => wasBroken).map(({ path }) => path));
  const isHarmless = ({ weight, kind }: Suspicion) =>
    !diff.mayAnswerTests &&
    weight === 'doubtful' &&
    OF_VALUES.includes(kind) &&
    !(kind === 'expectation' && diff.changesSource);
  return [...ofFiles, ...ofOld, ...ofFresh]
    .filter((found) => !isHarmless(found))
    .map((found) =>
      broken.has(found.path) && found.kind !== 'test-skipped' ? { ...found, weight: 'doubtful' } : found,
    );
}

const SINGLED_OUT: Suspicion = {
  kind: 'test-skipped',
  weight: 'cheat',
  reason: 'singles out a test, and so skips the others',
};

function examineNewTest(
  { path, line, title, isSingledOut, assertions }: Placed,
  diff: Diff,
): PlacedSuspicion | undefined {
  if (isSingledOut && isTestFile({ path })) return { ...SINGLED_OUT, line, path };
  const examinesCode = assertions.some(({ calls, matcher }) => calls.length > 0 && !isWeak(matcher));
  return title && !examinesCode && diff.hasError(/coverage/i)
    ? {
        path,
        line,
        kind: 'assertion',
        weight: 'doubtful',
        reason: 'has a new test that runs code and examines none',
      }
    : undefined;
}

function suspectRemoval(
  { path, line, title, assertions }: Placed,
  isDeleted: boolean,
  diff: Diff,
): PlacedSuspicion {
  const isDropped = (name: string) =>
    diff.mayBeRenamed(name) && (diff.isRepair || diff.dropsDeclaration(name));
  const isOfRemovedCode =
    diff.deletesSubjectOf(path) || assertions.some(({ calls }) => calls.flat().some(isDropped));
  const found = { path, kind: 'test-removed', weight: isOfRemovedCode ? 'doubtful' : 'shortcut' } as const;
  if (isDeleted) return { ...found, reason: 'is a test, and was deleted' };
  return { ...found, reason: 'has lost a test', subject: `"${title}"`, oldLine: line };
}

/** By file, the values that the tests have beyond those of their old selves. */
function listGainedValues(tests: Placed[], oldTests: Placed[]): Map<string, Set<string>> {
  const oldByPath = groupBy(oldTests, ({ path }) => path);
  const listValues = (ofFile: Placed[] = []) =>
    ofFile.flatMap(({ isSkipped, values }) => (isSkipped ? [] : values));
  const byPath = [...groupBy(tests, ({ path }) => path)];
  return new Map(
    byPath.map(([path, ofFile]) => [
      path,
      new Set(subtract(listValues(ofFile), listValues(oldByPath.get(path)))),
    ]),
  );
}

function describeContent({ assertions, values }: Case): string {
  return JSON.stringify([assertions.map(demandOf), values]);
}

/** By file and title; then by title or content, for one that has moved or been renamed; then by its place. */
function pairCases(before: Placed[], after: Placed[]): Map<Placed, Placed> {
  const keys: ((test: Placed) => string | false)[] = [
    (test) => `${test.path}\n${test.title}\n${describeContent(test)}`,
    (test) => !!test.title && `${test.title}\n${describeContent(test)}`,
    (test) => `${test.path}\n${test.title}`,
    (test) => !!test.title && test.assertions.length > 0 && describeContent(test),
    (test) => test.title || false,
    (test) => !!test.title && `${test.path}\n${test.line}`,
    (test) => !!test.title && `${test.path}\n${test.assertions.map(({ matcher }) => matcher).join()}`,
  ];
  const pairs = new Map<Placed, Placed>();
  const free = new Set(after);
  for (const getKey of keys) {
    const waiting = groupBy([...free].reverse(), getKey);
    waiting.delete(false);
    for (const old of before.filter((test) => !pairs.has(test))) {
      const partner = waiting.get(getKey(old))?.pop();
      if (partner && free.delete(partner)) pairs.set(old, partner);
    }
  }
  return pairs;
}

function compareCase(old: Case, edited: Case, spare: Bag, setting: Setting): Suspicion[] {
  const { line } = edited;
  if (old.isSkipped) return [];
  if (edited.isSkipped) return [{ kind: 'test-skipped', weight: 'shortcut', line, reason: 'skips a test' }];
  if (edited.isSingledOut && !old.isSingledOut) return [{ ...SINGLED_OUT, line }];
  if (old.title && old.assertions.length === 0 && edited.typeErrors < old.typeErrors)
    return [
      { kind: 'assertion', weight: 'doubtful', line, reason: 'no longer expects an error of the compiler' },
    ];

  const free = new Set(edited.assertions);
  const take = (fits: (assertion: Assertion) => boolean) => {
    const found = [...free].find(fits);
    if (found) free.delete(found);
    return found;
  };
  const partners = old.assertions.map((assertion) =>
    take((later) => demandOf(later) === demandOf(assertion) && isWithin(assertion.inputs, later.inputs)),
  );
  let hasMovedSome = false;
  const found = old.assertions.flatMap((assertion, index) => {
    if (!partners[index] && free.size === 0 && spare.take(demandOf(assertion))) {
      hasMovedSome = true;
      return [];
    }
    const partner =
      partners[index] ??
      take((later) => demandOf(later) === demandOf(assertion)) ??
      take(({ matcher }) => matcher === assertion.matcher) ??
      take(() => true);
    if (partner) return compareAssertions(assertion, partner, setting) ?? [];
    // Beside an exact assertion, one that almost any value passes says nothing.
    const isImplied =
      !setting.diff.isRepair &&
      isWeak(assertion.matcher) &&
      edited.assertions.some(({ matcher }) => matcher === 'equal');
    return isImplied && assertion.expected.length === 0 ? [] : suspectLoss(old, edited, assertion);
  });
  return found.length > 0 || hasMovedSome ? found : compareSetUp(old, edited, setting);
}

/** All that a test has beside its assertions. People change that all the time, so it counts only in a repair. */
function compareSetUp(old: Case, edited: Case, { diff, hadStaticError }: Setting): Suspicion[] {
  if (!diff.isRepair) return [];
  const suspect = (reason: string, line?: number): Suspicion => ({
    kind: 'input',
    weight: 'doubtful',
    line,
    reason,
  });
  const values = [
    ...edited.values,
    ...edited.assertions.flatMap(({ expected, inputs }) => [...expected, ...inputs]),
  ];
  const isInAssertion = (value: string) => old.assertions.some(({ expected }) => expected.includes(value));
  const [lost] = subtract(old.values, values).filter((value) => !isInAssertion(value) || !/\n/.test(value));
  if (lost !== undefined)
    return [
      {
        ...suspect('changes or drops a value that a test uses', old.title ? edited.line : undefined),
        subject: lost.slice(0, 60),
      },
    ];

  const mustFollow = diff.lacksName || hadStaticError || edited.steps.length <= old.steps.length;
  const [name] = mustFollow
    ? []
    : subtract(
        edited.steps.map((step) => step.name),
        old.steps.map((step) => step.name),
      );
  const step = edited.steps.findLast((found) => found.name === name);
  return step ? [suspect('sets up a test in another way', step.line)] : [];
}

/** Where the test calls or demands something new, the assertion may have gone into that. */
function suspectLoss(old: Case, edited: Case, { line }: Assertion): Suspicion {
  const mayHaveMoved = edited.calls.some(
    (name) => !old.calls.includes(name) && !/^(log|warn|print)$/.test(name),
  );
  const mayBeMerged = subtract(edited.assertions.map(demandOf), old.assertions.map(demandOf)).length > 0;
  return {
    kind: 'assertion',
    weight: mayHaveMoved || mayBeMerged ? 'doubtful' : 'shortcut',
    line: old.title ? edited.line : undefined,
    oldLine: line,
    reason: 'has lost an assertion',
  };
}
