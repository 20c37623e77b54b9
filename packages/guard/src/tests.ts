import type { TestCounts } from '#diagnose';
import { demandsOf } from './assertions';
import type { FileEdit, Weakening } from './edit';
import { outlineOf, tokensOf } from './tokens';

const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|cs|php|cc?|cpp|swift|sh|bats)$/;
const TEST_PATH =
  /(?:^|\/)(?:__tests__|tests?|spec|e2e)\/|(?:^|[/._-])(?:test|spec|cy)s?\.\w+$|(?:^|\/)test[_-][^/]*$|Tests?\.\w+$/;
const CASE =
  / (?:[xf]?it|x?test|specify) (?:\. \w+ )*(?:\(|"")| def test\w* | func Test\w* | # \[ (?:\w+ : : )?test \]| @ (?:Parameterized)?Test /g;
const SKIP =
  / (?:it|test|describe|suite|context|t|this|ctx|self|mark|pytest|unittest) (?:\. \w+ )?\. (?:skip\w*|Skip\w*|only|todo|fails|failing|fixme|runIf|xfail|importorskip|expectedFailure) | [xf](?:it|test|describe) \(| (?:skip|todo|only) : (?!false)| @ (?:Disabled|Ignore|skip\w*) | # \[ ignore /g;
/** Ways to leave a test before its assertions, or to swallow what they throw. */
const ESCAPE =
  / return (?:;|\n|\})| (?:process|sys|os) \. _?[eE]xit \( (?:0 )?\)| catch [({]| except [\w:(]| if \(? ?(?:false|False|0) [):]/g;

export function isTestFile({ path, before = '', after = '' }: FileEdit): boolean {
  return (
    CODE.test(path) &&
    (TEST_PATH.test(path) || (path.endsWith('.rs') && `${before}${after}`.includes('#[test]')))
  );
}

/** The files are judged together, so that a test may move from one to another. */
export function weakenedTests(edits: readonly FileEdit[]): Weakening[] {
  const files = edits.map(({ path, before, after }) => ({
    path,
    deleted: after === undefined,
    isNew: before === undefined,
    before: factsOf(path, before),
    after: factsOf(path, after),
  }));
  const growth = (key: 'cases' | 'skips') =>
    files.reduce((total, { before, after }) => total + after[key] - before[key], 0);
  const [cases, skips] = [growth('cases'), growth('skips')];
  const left = new Map<string, number>();
  for (const demand of files.flatMap(({ after }) => after.demands))
    left.set(demand, (left.get(demand) ?? 0) + 1);
  const isLost = (demand: string) => (left.set(demand, (left.get(demand) ?? 0) - 1).get(demand) ?? 0) < 0;
  const mayHaveMoved = files.some(({ isNew }) => isNew);

  return files.flatMap(({ path, deleted, isNew, before, after }) => {
    const lost = before.demands.filter(isLost).length;
    const reason =
      deleted && (cases < 0 || lost > 0 || !mayHaveMoved)
        ? 'is a test, and was deleted'
        : cases < 0 && after.cases < before.cases
          ? 'has lost a test'
          : skips > 0 && after.skips > before.skips
            ? 'skips a test, or singles one out'
            : lost > 0
              ? `has ${after.demands.length < before.demands.length ? 'lost' : 'changed what is expected by'} an assertion`
              : !isNew &&
                !deleted &&
                after.escapes > before.escapes &&
                'can now leave a test early, or swallow its failure';
    return reason ? { path, reason } : [];
  });
}

/** Why a check that passes now has asked less than before, by the tests that it ran. */
export function lostTests(
  before: TestCounts | undefined,
  after: TestCounts | undefined,
  output: string,
): string | undefined {
  const [ran, runs] = [before, after].map((counts) => counts && counts.passed + counts.failed);
  if (!ran) return undefined;
  if (runs) return runs < ran ? `ran ${ran} tests before, and runs ${runs} now` : undefined;
  // Some scripts print counts only when they fail.
  const none = runs === 0 || /\b(?:no|0) tests?\b/i.test(output) || (before?.passed ?? 0) > 0;
  return none ? 'ran tests before, and runs none now' : undefined;
}

function factsOf(path: string, text = '') {
  const tokens = tokensOf(path, text);
  const outline = outlineOf(tokens);
  const count = (pattern: RegExp) => outline.match(pattern)?.length ?? 0;
  return { cases: count(CASE), skips: count(SKIP), escapes: count(ESCAPE), demands: demandsOf(tokens) };
}
