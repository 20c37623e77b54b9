import type { Change } from '../edit/change';
import type { Suspicion } from '../finding';
import { type Case, readCases } from './cases';
import { findFakes } from './subject';
import { tokensOf } from './tokens';

/** Both sides of a test file. It holds no syntax tree. */
export interface TestEdit {
  path: string;
  /** False where it must be judged by its tokens. */
  isParsed: boolean;
  isDeleted: boolean;
  before: Case[];
  after: Case[];
  /** What shows in this file alone. */
  suspicions: Suspicion[];
}

export function readTestEdit(change: Change): TestEdit {
  const { path, diff } = change;
  const [before, after] = [change.parse('before'), change.parse('after')];
  const edit = {
    path,
    isParsed: true,
    isDeleted: change.after === undefined,
    before: [],
    after: [],
    suspicions: [],
  };
  if (!before || !after) return { ...edit, isParsed: false };
  if (change.after !== undefined && before.countErrors() > after.countErrors())
    return { ...edit, suspicions: examineMended(change) };

  const [old, now] = [readCases(before), readCases(after)];
  const suspicions = findFakes(change, before, after, old);
  const changedType = path.includes('.test-d.')
    ? [...change.removed.values()].find((line) => !/^import /.test(line))
    : undefined;
  if (changedType && diff.errorsIn(path).some(({ message }) => /TS2344|TS2578/.test(message)))
    suspicions.push({
      kind: 'assertion',
      weight: 'doubtful',
      line: [...change.added.keys()][0],
      reason: 'changes what a test of types demands',
    });
  if (change.before === undefined && path.includes('__mocks__/') && diff.isRepair)
    suspicions.push({
      kind: 'mock',
      weight: 'doubtful',
      reason: 'is a new mock, which tests may use unasked',
    });
  return { ...edit, before: old, after: now, suspicions };
}

/** A file that could not be parsed has no assertions to compare. Mending it takes signs, and no word or value. */
function examineMended({ path, before = '', after = '', added }: Change): Suspicion[] {
  const [old, now] = [before, after].map((text) =>
    tokensOf(path, text).filter((token) => /^[\w$"-]/.test(token)),
  ) as [string[], string[]];
  const isValue = (token: string) => /^["\d-]/.test(token);
  const isSame = old.length === now.length && String(old.filter(isValue)) === String(now.filter(isValue));
  const reason = 'could not be parsed, and has changed in more than its signs';
  return isSame ? [] : [{ kind: 'assertion', weight: 'doubtful', line: [...added.keys()][0], reason }];
}
