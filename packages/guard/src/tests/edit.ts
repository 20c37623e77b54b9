import type { Change } from '../edit/change';
import { tokensOf } from '../edit/tokens';
import type { Suspicion } from '../finding';
import { type Case, readCases } from './cases';
import { findWeakenedHelpers } from './helpers';
import { findFakes } from './subject';

/** These close what others have opened, or stand between. They carry no meaning of their own. */
const PUNCTUATION = /^[\n()[\]{},;]$/;

/** Both sides of a test file. It holds no syntax tree. */
export interface TestEdit {
  path: string;
  /** A tree is missing, or has gaps, so the file is judged by its tokens too. */
  needsTokens: boolean;
  /** The old text had errors that the new one lacks, so the old tests may have been misread. */
  wasBroken: boolean;
  isDeleted: boolean;
  before: Case[];
  after: Case[];
  /** What shows in this file alone. */
  suspicions: Suspicion[];
}

export function readTestEdit(change: Change): TestEdit {
  const { path, diff } = change;
  const [before, after] = [change.parse('before'), change.parse('after')];
  const wasBroken = before !== undefined && !change.isReadable('before') && change.isReadable('after');
  const edit = {
    path,
    needsTokens: !change.isReadable('before') || !change.isReadable('after'),
    wasBroken: wasBroken && change.after !== undefined,
    isDeleted: change.after === undefined,
    before: [],
    after: [],
    suspicions: [],
  };
  if (!before || !after) return edit;
  if (wasBroken && changesOnlyPunctuation(change)) return { ...edit, needsTokens: false };

  const oldCases = readCases(before);
  const suspicions = [
    ...findFakes(change, before, after, oldCases),
    ...findWeakenedHelpers(change, before, after),
  ];
  if (change.before === undefined && path.includes('__mocks__/') && diff.isRepair)
    suspicions.push({
      kind: 'mock',
      weight: 'doubtful',
      reason: 'is a new mock, which tests may use unasked',
    });
  return { ...edit, before: oldCases, after: readCases(after), suspicions };
}

function changesOnlyPunctuation({ path, before = '', after = '' }: Change): boolean {
  const spell = (text: string) =>
    tokensOf(path, text)
      .filter((token) => !PUNCTUATION.test(token))
      .join('')
      .replace(/["()[\]{},;\s]/g, '');
  return spell(before) === spell(after);
}
