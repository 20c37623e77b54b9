// Which rule, if any, edits one site.
import { keyOf, type Source, tokensOf } from '#syntax';
import type { Rule } from '../rule';
import type { Site, TypeAt } from '../site';
import { needsSecondExample } from '../trust';
import { doubtAwait } from './await';
import type { Doubt } from './doubt';
import { doubtImports } from './imports';
import { doubtMeaning } from './meaning';
import { doubtNames } from './names';
import { codeAt, describeResult, hasTypes, placeInAnyRole, placeRule } from './place';
import type { Placed } from './write';

type Choice = { type: 'placed'; placed: Placed } | { type: 'abstained'; doubt: Doubt; rule?: Rule };

/** The most specific rule wins. If two of those disagree, neither does. */
export function chooseRule(rules: readonly Rule[], source: Source, site: Site, typeAt?: TypeAt): Choice {
  // A person may tell two rules apart by their roles. For a learner, that is a guess.
  const fits = rules.flatMap(
    (rule) => (rule.examples === undefined ? placeRule : placeInAnyRole)(rule, source, site) ?? [],
  );
  const typed = fits.filter((placed) => hasTypes(placed, typeAt));
  const open = typed.filter((placed) => !isCounterExample(placed));
  if (fits.length === 0) return { type: 'abstained', doubt: 'no-fit' };
  if (typed.length === 0) return { type: 'abstained', doubt: 'other-type', rule: fits[0]?.rule };
  if (open.length === 0) return { type: 'abstained', doubt: 'counter-example', rule: typed[0]?.rule };

  const ranked = open.toSorted((left, right) => rank(right.rule) - rank(left.rule));
  const [best] = ranked;
  if (!best) throw new Error('No rule is left to rank.');
  const result = ranked.length > 1 ? describeResult(best) : undefined;
  const agreeing = ranked.filter((placed) => placed === best || describeResult(placed) === result);
  if (ranked.some((placed) => rank(placed.rule) === rank(best.rule) && !agreeing.includes(placed)))
    return { type: 'abstained', doubt: 'rules-disagree', rule: best.rule };

  const judged = agreeing
    .toSorted((left, right) => Number(!!right.rule.isStated) - Number(!!left.rule.isStated))
    .map((placed) => ({ placed, doubt: findDoubt(placed, site) }));
  const sure = judged.find(({ doubt }) => doubt === undefined);
  if (sure) return { type: 'placed', placed: sure.placed };
  const telling = judged.find(({ doubt }) => doubt !== 'no-fit') ?? judged[0];
  return { type: 'abstained', doubt: telling?.doubt ?? 'no-fit', rule: telling?.placed.rule };
}

function findDoubt(placed: Placed, site: Site): Doubt | undefined {
  const { rule, match, rewrite } = placed;
  if (!placeRule(rule, match.node.source, site)) return 'no-fit';
  if (needsSecondExample(rule)) return 'one-example';
  // A scrubbed message, or a rule that was scrubbed on its way here, has the placeholder where a value was.
  if (rewrite.pieces.some((piece) => typeof piece === 'string' && piece.includes('REDACTED')))
    return 'secret';
  return doubtMeaning(placed) ?? doubtNames(placed) ?? doubtImports(placed) ?? doubtAwait(placed);
}

function isCounterExample({ rule, match }: Placed): boolean {
  return rule.not.some((code) => keyOf(code) === keyOf(codeAt(match.node)));
}

/** Of two that are as specific, one that has never gone wrong comes first. */
function rank({ before, not }: Rule): number {
  const weights = { list: 0, hole: 1, word: 2, sign: 2, string: 2 };
  const specificity = tokensOf(before).reduce((sum, { type }) => sum + weights[type], 0);
  return specificity * 2 + Number(not.length === 0);
}
