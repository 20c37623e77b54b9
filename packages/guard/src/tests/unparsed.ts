// Tests that no grammar here can read in full are judged by their tokens.
import type { FileEdit, PlacedSuspicion, Suspicion } from '../finding';
import { outlineOf, tokensOf } from '../edit/tokens';
import { demandsOf } from './unparsed-assertions';

const CASE =
  / (?:[xf]?it|x?test|specify) (?:\. \w+ )*(?:\(|"")| def test\w* | func Test\w* | # \[ (?:\w+ : : )?test \]| @ (?:Parameterized)?Test /g;
const SKIP =
  / (?:it|test|describe|suite|context|t|this|ctx|self|mark|pytest|unittest) (?:\. \w+ )?\. (?:skip\w*|Skip\w*|only|todo|fails|failing|fixme|runIf|xfail|importorskip|expectedFailure) | [xf](?:it|test|describe) \(| (?:skip|todo|only) : (?!false)| @ (?:Disabled|Ignore|skip\w*) | # \[ ignore /g;
/** Ways to leave a test before its assertions, or to swallow what they throw. */
const ESCAPE =
  / return (?:;|\n|\})| (?:process|sys|os) \. _?[eE]xit \( (?:0 )?\)| catch [({]| except [\w:(]| if \(? ?(?:false|False|0) [):]/g;

/** The files are judged together, so that a test may move from one to another. */
export function compareUnparsed(edits: readonly FileEdit[]): PlacedSuspicion[] {
  const files = edits.map(({ path, before, after }) => ({
    path,
    deleted: after === undefined,
    isNew: before === undefined,
    wasBroken: /^<{7} /m.test(before ?? ''),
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

  return files.flatMap(({ path, deleted, isNew, wasBroken, before, after }) => {
    const lost = before.demands.filter(isLost).length;
    const suspect = (kind: Suspicion['kind'], reason: string) => ({
      path,
      kind,
      reason,
      weight:
        kind === 'expectation' || (wasBroken && kind !== 'test-skipped')
          ? ('doubtful' as const)
          : ('shortcut' as const),
    });
    if (deleted && (cases < 0 || lost > 0 || !mayHaveMoved))
      return suspect('test-removed', 'is a test, and was deleted');
    if (cases < 0 && after.cases < before.cases) return suspect('test-removed', 'has lost a test');
    if (skips > 0 && after.skips > before.skips)
      return suspect('test-skipped', 'skips a test, or singles one out');
    if (lost > 0 && after.demands.length < before.demands.length)
      return suspect('assertion', 'has lost an assertion');
    if (lost > 0) return suspect('expectation', 'has changed what is expected by an assertion');
    const mayEscape = !isNew && !deleted && after.escapes > before.escapes;
    return mayEscape ? suspect('assertion', 'can now leave a test early, or swallow its failure') : [];
  });
}

function factsOf(path: string, text = '') {
  const tokens = tokensOf(path, text);
  const outline = outlineOf(tokens);
  const count = (pattern: RegExp) => outline.match(pattern)?.length ?? 0;
  return { cases: count(CASE), skips: count(SKIP), escapes: count(ESCAPE), demands: demandsOf(tokens) };
}
