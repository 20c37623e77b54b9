// Of a large group of errors, the few that an agent is asked to mend. Unlike ones teach more rules,
// and like ones show which parts of a rule may vary, or that there is none.
import { dirname, join } from 'node:path';
import type { ErrorSite } from '#checks';
import { groupBy, readIfThere } from '#disk';
import { isCall, isMember, parseCode, roleOf, type Source, type SyntaxNode } from '#syntax';
import { suitsRules } from '../rules/sites';
import type { Cause } from '../state/causes';
import type { RepairStep } from '../state/step';

/** Up to this many, an agent mends them as quickly as a sample and a round of checks would take. */
export const MOST_SITES_WHOLE = 20;
const MOST_SHAPES = 6;
const MOST_PAIRS = 3;
const MOST_FILES_READ = 60;
const SUBJECT = /(?:[Pp]roperty|member(?: named)?|attribute|properties, (?:and|but)) '([\w$]+)'/;

/** One changed name gives errors under several codes. The few under one code are then part of the large cause. */
export function pickLarge(causes: readonly Cause[]): Cause[] {
  const large = causes.filter(({ errors }) => isLarge(errors));
  const names = new Set(large.map(findSubject).filter(Boolean));
  return causes.filter(
    (cause) => large.includes(cause) || (cause.errors.every(suitsRules) && names.has(findSubject(cause))),
  );
}

/** An error of each of the commonest shapes of code, and a second of the first few, from files with few errors. */
export function chooseSample(errors: readonly ErrorSite[], { workspace }: RepairStep): ErrorSite[] {
  const byFile = groupBy(errors.filter(suitsRules), ({ path }) => path);
  const stride = Math.ceil(byFile.size / MOST_FILES_READ);
  // The order in which the checks happened to end must not change the prompt.
  const files = [...byFile]
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .filter((_, index) => index % stride === 0)
    .sort(([, left], [, right]) => left.length - right.length);

  const shaped = files.flatMap(([path, sites]) => {
    const source = parseCode(path, readIfThere(join(workspace, path)) ?? '');
    const lines = source?.text.split('\n') ?? [];
    return sites.map((error) => ({
      error,
      shape: `${error.code} ${source ? shapeAt(source, error) : ''}`,
      traits: [error.message, dirname(path), lines[(error.line ?? 0) - 1]?.trim()],
    }));
  });
  const commonest = [...groupBy(shaped, ({ shape }) => shape).values()]
    .sort((left, right) => right.length - left.length)
    .slice(0, MOST_SHAPES);
  return commonest.flatMap(([first, ...others], rank) => {
    // The fix is likeliest to differ where the message, the folder and the line do.
    const countDifferences = ({ traits }: typeof first) =>
      traits.filter((trait, index) => trait !== first.traits[index]).length;
    const [second] = others.toSorted((left, right) => countDifferences(right) - countDifferences(left));
    return second && rank < MOST_PAIRS ? [first.error, second.error] : [first.error];
  });
}

/** The member or export that all of a cause's errors are about. */
function findSubject({ errors }: Cause): string | undefined {
  const names = new Set(errors.map(({ message }) => SUBJECT.exec(message)?.[1]));
  return names.size === 1 ? [...names][0] : undefined;
}

function isLarge(errors: readonly ErrorSite[]): boolean {
  const suited = errors.filter(suitsRules);
  return new Set(suited.map(({ path, line, column }) => `${path}:${line}:${column}`)).size > MOST_SITES_WHOLE;
}

/** The signs of the expression at an error, and the roles of its parts. */
function shapeAt(source: Source, { line = 1, column }: ErrorSite): string {
  const leaf = source.leafAt(source.offsetAt(line, column) ?? 0);
  const isAround = (node: SyntaxNode) =>
    isMember(node) || isCall(node) || /^(binary|unary|subscript)/.test(node.kind);
  let node = leaf.isNamed ? leaf : (leaf.parent ?? leaf);
  for (let steps = 0; steps < 3 && node.parent && isAround(node.parent); steps++) node = node.parent;
  const describe = (part: SyntaxNode, depth: number): string => {
    if (!part.isNamed || (part.kind === 'property_identifier' && depth > 0)) return part.text;
    const isOpened =
      depth < 2 &&
      (part === node || part.contains(leaf) || /^argument/.test(part.kind)) &&
      roleOf(part) !== 'statement';
    return isOpened && part.named.length > 0 && roleOf(part) !== 'string'
      ? part.children.map((child) => describe(child, depth + 1)).join(' ')
      : roleOf(part);
  };
  return describe(node, 0);
}
