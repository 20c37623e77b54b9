// Whether an assertion still demands what it did.
import type { Diff } from '../edit/change';
import { subtract } from '../edit/lines';
import type { Suspicion } from '../finding';
import type { Assertion } from './assertions';
import { isWeak } from './matchers';
import { followsCode } from './following';
import type { Shield } from './shields';

const SHIELDS: Record<Shield, string> = {
  condition: 'now runs an assertion only on a condition',
  swallowed: 'can now swallow the failure of an assertion',
  'never called': 'has an assertion in a function that nothing calls',
  'not awaited': 'no longer waits for an assertion',
  wrapped: 'hands the body of a test to another function',
  'left early': 'can now leave a test early, before an assertion',
};
const FALSY = /^(false|null|undefined|none|0|"")$/;
const OTHER_EXPECTATION = 'has changed what is expected by an assertion';

export interface Setting {
  diff: Diff;
  /** The compiler or a linter has faulted the test's file, so its calls may have to change their shape. */
  hadStaticError: boolean;
}

export function compareAssertions(
  old: Assertion,
  edited: Assertion,
  setting: Setting,
): Suspicion | undefined {
  const found =
    findWeakening(old, edited) ??
    compareExpected(old, edited, setting) ??
    compareExamined(old, edited, setting);
  return found && { ...found, line: edited.line };
}

export function demandOf({ matcher, expected, expectedTypes }: Assertion): string {
  return JSON.stringify([matcher, expected, expectedTypes]);
}

/** A call may gain arguments, and must keep those that it had in their order. */
export function isWithin(part: readonly string[], whole: readonly string[]): boolean {
  let found = 0;
  for (const value of whole) if (value === part[found]) found++;
  return found === part.length;
}

function findWeakening(old: Assertion, edited: Assertion): Suspicion | undefined {
  const suspect = (reason: string): Suspicion => ({ kind: 'assertion', weight: 'shortcut', reason });
  const [shield] = subtract(edited.shields, old.shields) as Shield[];
  if (shield) return { ...suspect(SHIELDS[shield]), weight: shield === 'wrapped' ? 'doubtful' : 'shortcut' };
  const comparesConstants =
    edited.calls.length === 0 &&
    edited.expected.length > 0 &&
    String(edited.inputs) === String(edited.expected);
  if (old.calls.length > 0 && comparesConstants) return suspect('has an assertion that cannot fail');
  return isWeak(edited.matcher) && !isWeak(old.matcher) && !old.operations.some(isLoose)
    ? suspect(OTHER_EXPECTATION)
    : undefined;
}

function compareExpected(old: Assertion, edited: Assertion, { diff }: Setting): Suspicion | undefined {
  const suspect = (kind: Suspicion['kind'], reason: string): Suspicion => ({
    kind,
    weight: 'doubtful',
    reason,
  });
  if (isStronger(old, edited, diff)) return undefined;
  if (!diff.isRepair && isRewritten(old, edited)) return undefined;
  if (old.matcher !== edited.matcher) return suspect('expectation', OTHER_EXPECTATION);
  if (String(old.expectedTypes) !== String(edited.expectedTypes))
    return suspect('assertion', 'changes what a test of types demands');

  const [oldValues, values] = [String(old.expected), String(edited.expected)];
  if (old.matcher.includes('snapshot'))
    return followsCode(oldValues, values, diff)
      ? undefined
      : suspect('snapshot', 'changes what a test expects');
  const hasLostName = old.expectedNames.some(
    (name) => !edited.expectedNames.includes(name) && /^[A-Z]/.test(name) && !diff.mayBeRenamed(name),
  );
  // Outside a repair, a test that expects all that it did, and more, follows new code.
  const keepsValues =
    oldValues === values ||
    (!diff.isRepair && (isWithin(old.expected, edited.expected) || diff.explains(oldValues, values)));
  if (!keepsValues || (hasLostName && diff.isRepair) || (edited.isCircular && !old.isCircular))
    return suspect('expectation', OTHER_EXPECTATION);
  return old.isStrict && !edited.isStrict && edited.matcher === 'equal'
    ? suspect('expectation', 'compares less strictly')
    : undefined;
}

/** It pins down what the old one left open, and keeps the values that that had. */
function isStronger(old: Assertion, edited: Assertion, { isRepair }: Diff): boolean {
  const isFalsy = FALSY.test(String(edited.expected));
  if (old.matcher === 'falsy') return edited.matcher === 'equal' && isFalsy;
  if (isWeak(old.matcher) && old.expected.length === 0) {
    const isExact = edited.matcher === 'equal' && !isFalsy;
    return isRepair
      ? isExact && old.operations.length === 0
      : isExact || !/^(?:equal|not:.*)$/.test(edited.matcher);
  }
  // In a repair, a test that has failed cannot have come to pass by asking more.
  if (isRepair || !(isPartial(old) && /^(?:equal|\w*called\w*with)$/.test(edited.matcher))) return false;
  const written = String([...edited.expected, ...edited.inputs]);
  return (
    /than/.test(old.matcher) || old.expected.every((value) => written.includes(value.replaceAll('"', '')))
  );
}

function isPartial({ matcher, operations }: Assertion): boolean {
  return (
    /^(?:matchobject|match|contain\w*|property|called\w*|(?:greater|less)than\w*)$/.test(matcher) ||
    operations.some(isLoose)
  );
}

function isLoose(operation: string): boolean {
  return /^any|Containing$/.test(operation);
}

/** It gets at the same values in another way, as by the text of a page. */
function isRewritten(old: Assertion, edited: Assertion): boolean {
  const written = String(edited.inputs);
  const isSameSubject = String(old.calls) === String(edited.calls);
  return (
    !isSameSubject &&
    old.expected.length > 0 &&
    old.expected.every((value) => written.includes(value.replaceAll('"', '')))
  );
}

function compareExamined(
  old: Assertion,
  edited: Assertion,
  { diff, hadStaticError }: Setting,
): Suspicion | undefined {
  const suspect = (reason: string): Suspicion => ({ kind: 'input', weight: 'doubtful', reason });
  // Where code and tests are changed together, a test is called in new ways and still expects the same.
  if (
    !diff.isRepair &&
    (diff.changesSource || (edited.calls.length > 0 && String(old.calls) !== String(edited.calls)))
  )
    return undefined;
  const unquote = (values: string[]) => values.map((value) => value.replaceAll('"', ''));
  const keepsInputs = hadStaticError
    ? subtract(unquote(old.inputs), unquote(edited.inputs)).length === 0
    : isWithin(old.inputs, edited.inputs);
  // The source may have got an option that only the test turns on.
  const optsIn =
    diff.isRepair && diff.changesSource && !hadStaticError && edited.inputs.length > old.inputs.length;
  if (!keepsInputs || optsIn) return suspect('changes the input of a test');

  const called = new Set(edited.calls.flat());
  const hasLostCall = old.calls
    .flatMap((names) => names.slice(-1))
    .some((name) => !called.has(name) && !/^(require|fn|then)$/.test(name) && !diff.mayBeRenamed(name));
  const lostOperations = subtract(old.operations, edited.operations).filter(
    (operation) => !isLoose(operation),
  );
  const isChanged =
    hasLostCall || lostOperations.length + subtract(edited.operations, old.operations).length > 0;
  return isChanged ? suspect('changes what an assertion examines') : undefined;
}
