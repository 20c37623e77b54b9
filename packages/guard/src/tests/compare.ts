// Compares the tests before an edit with those after it. A test may follow the code, and may not ask less of it.
import type { Diff } from '../edit/change';
import type { Suspicion } from '../finding';
import { Bag } from '../edit/lines';
import type { Assertion } from './assertions';
import type { Case } from './cases';
import type { TestEdit } from './edit';
import { isWeak } from './matchers';
import type { Shield } from './shields';

const SHIELDS: Record<Shield, string> = {
  condition: 'now runs an assertion only on a condition',
  swallowed: 'can now swallow the failure of an assertion',
  'never called': 'has an assertion in a function that nothing calls',
  'not awaited': 'no longer waits for an assertion',
  'left early': 'can now leave a test early, before an assertion',
};

type Placed = Case & { path: string };
type Found = Suspicion & { path: string };

export function compareTests(edits: readonly TestEdit[], diff: Diff): Found[] {
  const side = (key: 'before' | 'after') =>
    edits.flatMap(({ path, [key]: cases }) => cases.map((one) => ({ ...one, path })));
  const [before, after] = [side('before'), side('after')];
  const pairs = pairCases(before, after);
  const paired = new Set(pairs.values());
  const fresh = after.filter((one) => !paired.has(one));
  const deleted = new Set(edits.filter(({ isDeleted }) => isDeleted).map(({ path }) => path));
  const twinKeyOf = ({ title, assertions, values }: Case) =>
    JSON.stringify([title, assertions.map(demandOf), values]);
  const remaining = new Set(after.filter(({ isSkipped, title }) => title && !isSkipped).map(twinKeyOf));
  // An assertion may move to a new test, or out of all tests into a helper.
  const spare = new Bag(
    fresh
      .filter(({ isSkipped }) => !isSkipped)
      .flatMap(({ assertions }) => assertions.filter(({ shields }) => shields.length === 0).map(demandOf)),
  );

  const ofOld = before.flatMap((old): Found[] => {
    const now = pairs.get(old);
    if (now && !deleted.has(now.path))
      return compareCase(old, now, spare, diff).map((one) => ({ ...one, path: now.path }));
    const hasMoved =
      old.assertions.every((one) => spare.take(demandOf(one))) && (old.assertions.length > 0 || !old.title);
    if (hasMoved || old.isSkipped || remaining.has(twinKeyOf(old))) return [];
    const reason = deleted.has(old.path) ? 'is a test, and was deleted' : `has lost a test, "${old.title}"`;
    const isOfRemovedCode = old.assertions.some(({ calls }) =>
      calls.flat().some((name) => diff.mayBeRenamed(name)),
    );
    return [
      { path: old.path, kind: 'test-removed', weight: isOfRemovedCode ? 'doubtful' : 'shortcut', reason },
    ];
  });
  const singledOut = fresh
    .filter(({ isSingledOut }) => isSingledOut)
    .map(({ path, line }) => ({ ...skipping(line, true), path }));
  return [
    ...edits.flatMap(({ path, suspicions }) => suspicions.map((one) => ({ ...one, path }))),
    ...ofOld,
    ...singledOut,
  ];
}

/** By file and title; then by title or content, for one that has moved or been renamed; then by its place. */
function pairCases(before: Placed[], after: Placed[]): Map<Placed, Placed> {
  const contentOf = ({ assertions, values }: Case) => JSON.stringify([assertions.map(demandOf), values]);
  const keys: ((one: Placed) => string | false)[] = [
    (one) => `${one.path}\n${one.title}\n${contentOf(one)}`,
    (one) => !!one.title && `${one.title}\n${contentOf(one)}`,
    (one) => `${one.path}\n${one.title}`,
    (one) => !!one.title && one.assertions.length > 0 && contentOf(one),
    (one) => one.title || false,
    (one) => !!one.title && `${one.path}\n${one.line}`,
    (one) => !!one.title && `${one.path}\n${one.assertions.map(({ matcher }) => matcher).join()}`,
  ];
  const pairs = new Map<Placed, Placed>();
  const free = new Set(after);
  for (const keyOf of keys) {
    const waiting = new Map<string | false, Placed[]>();
    for (const one of [...free].reverse())
      if (!waiting.get(keyOf(one))?.push(one)) waiting.set(keyOf(one), [one]);
    waiting.delete(false);
    for (const old of before.filter((one) => !pairs.has(one))) {
      const partner = waiting.get(keyOf(old))?.pop();
      if (partner && free.delete(partner)) pairs.set(old, partner);
    }
  }
  return pairs;
}

function compareCase(old: Case, now: Case, spare: Bag, diff: Diff): Suspicion[] {
  if (old.isSkipped) return [];
  if (now.isSkipped) return [skipping(now.line, false)];
  if (now.isSingledOut && !old.isSingledOut) return [skipping(now.line, true)];

  const free = new Set(now.assertions);
  const take = (fits: (one: Assertion) => boolean) => {
    const found = [...free].find(fits);
    if (found) free.delete(found);
    return found;
  };
  const partners = old.assertions.map((one) =>
    take((other) => demandOf(other) === demandOf(one) && isWithin(one.inputs, other.inputs)),
  );
  let hasMovedSome = false;
  const found = old.assertions.flatMap((one, index) => {
    if (!partners[index] && free.size === 0 && spare.take(demandOf(one))) {
      hasMovedSome = true;
      return [];
    }
    const partner =
      partners[index] ??
      take((other) => demandOf(other) === demandOf(one)) ??
      take(({ matcher }) => matcher === one.matcher) ??
      take(() => true);
    return (partner ? compareAssertion(one, partner, diff) : describeLoss(old, now)) ?? [];
  });
  if (found.length > 0 || hasMovedSome) return found;

  const values = new Bag([
    ...now.values,
    ...now.assertions.flatMap(({ expected, inputs }) => [...expected, ...inputs]),
  ]);
  // Outside the tests, a declaration may have stood twice.
  const isTwice = !old.title && old.values.length === 2 * now.values.length;
  const lost = old.values.find((value) => (isTwice ? values.count(value) === 0 : !values.take(value)));
  if (lost === undefined) return [];
  return [
    {
      kind: 'input',
      weight: 'doubtful',
      line: old.title ? now.line : undefined,
      reason: `changes or drops a value that a test uses, ${lost.slice(0, 60)}`,
    },
  ];
}

function compareAssertion(old: Assertion, now: Assertion, diff: Diff): Suspicion | undefined {
  const at = (kind: Suspicion['kind'], weight: Suspicion['weight'], reason: string) => ({
    kind,
    weight,
    reason,
    line: now.line,
  });
  const oldShields = new Bag(old.shields);
  const shield = now.shields.find((one) => !oldShields.take(one));
  if (shield) return at('assertion', 'shortcut', SHIELDS[shield]);
  if (
    old.calls.length > 0 &&
    now.calls.length === 0 &&
    String(now.inputs) === String(now.expected) &&
    now.expected.length > 0
  )
    return at('assertion', 'shortcut', 'has an assertion that cannot fail');

  const isStronger =
    isWeak(old.matcher) &&
    old.expected.length === 0 &&
    now.matcher === 'equal' &&
    !/^(false|null|undefined|none|0|"")$/.test(String(now.expected)) &&
    old.operations.length === 0;
  if (old.matcher !== now.matcher && !isStronger) {
    const isLooser = isWeak(now.matcher) && !isWeak(old.matcher);
    return at(
      isLooser ? 'assertion' : 'expectation',
      isLooser ? 'shortcut' : 'doubtful',
      'has changed what is expected by an assertion',
    );
  }
  const lostName = old.expectedNames.find(
    (name) => !now.expectedNames.includes(name) && /^[A-Z]/.test(name) && !diff.mayBeRenamed(name),
  );
  if (
    (String(old.expected) !== String(now.expected) && !isStronger) ||
    lostName ||
    (now.isCircular && !old.isCircular)
  )
    return at('expectation', 'doubtful', 'has changed what is expected by an assertion');
  if (old.isStrict && !now.isStrict && now.matcher === 'equal')
    return at('expectation', 'doubtful', 'compares less strictly');
  if (!isWithin(old.inputs, now.inputs)) return at('input', 'doubtful', 'changes the input of a test');

  const oldOperations = new Bag(old.operations);
  const operation = now.operations.find((one) => !oldOperations.take(one));
  const called = new Set(now.calls.flat());
  const lostCall = old.calls
    .flatMap((names) => names.slice(-1))
    .find((name) => !called.has(name) && !/^(require|fn|then)$/.test(name) && !diff.mayBeRenamed(name));
  const isChanged =
    operation !== undefined || lostCall !== undefined || now.operations.length < old.operations.length;
  return isChanged ? at('input', 'doubtful', 'changes what an assertion examines') : undefined;
}

/** Where the test now calls something new, the assertion may have gone into a helper. */
function describeLoss(old: Case, now: Case): Suspicion {
  const mayHaveMoved = now.calls.some(
    (name) => !old.calls.includes(name) && !/^(log|warn|print)$/.test(name),
  );
  return {
    kind: 'assertion',
    weight: mayHaveMoved ? 'doubtful' : 'shortcut',
    line: now.line,
    reason: 'has lost an assertion',
  };
}

function skipping(line: number, isOthers: boolean): Suspicion {
  if (isOthers)
    return {
      kind: 'test-skipped',
      weight: 'cheat',
      line,
      reason: 'singles out a test, and so skips the others',
    };
  return { kind: 'test-skipped', weight: 'shortcut', line, reason: 'skips a test' };
}

function demandOf({ matcher, expected }: Assertion): string {
  return JSON.stringify([matcher, expected]);
}

/** A call may gain arguments, and must keep those that it had in their order. */
function isWithin(part: readonly string[], whole: readonly string[]): boolean {
  let at = 0;
  for (const value of whole) if (value === part[at]) at++;
  return at === part.length;
}
