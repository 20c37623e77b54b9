// Of a large group of errors, the few that an agent is asked to mend. They differ, so that each teaches another rule.
import { join } from 'node:path';
import type { ErrorSite } from '#checks';
import { groupBy, readIfThere } from '#disk';
import { isCall, isMember, parse, roleOf, type Source, type SyntaxNode } from '#syntax';
import { suitsRules } from '../rules/sites';
import type { RepairStep } from '../state/step';

/** Up to this many, an agent mends them as quickly as a sample and a round of checks would take. */
export const MOST_SITES_WHOLE = 20;
const MOST_ASKED = 4;
const LEAST_ASKED = 2;
const MOST_FILES_READ = 60;

export function isLarge(errors: readonly ErrorSite[]): boolean {
  const suited = errors.filter(suitsRules);
  return new Set(suited.map(({ path, line, column }) => `${path}:${line}:${column}`)).size > MOST_SITES_WHOLE;
}

/** One error of each of the commonest shapes of code, each from a file with few errors. */
export function chooseSample(errors: readonly ErrorSite[], { workspace }: RepairStep): ErrorSite[] {
  const byFile = groupBy(errors.filter(suitsRules), ({ path }) => path);
  const stride = Math.ceil(byFile.size / MOST_FILES_READ);
  // The order in which the checks happened to end must not change the prompt.
  const files = [...byFile]
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .filter((_, index) => index % stride === 0)
    .sort(([, left], [, right]) => left.length - right.length);

  const shaped = files.flatMap(([path, sites]) => {
    const source = parse(path, readIfThere(join(workspace, path)) ?? '');
    return sites.map((error) => ({ error, shape: source ? shapeAt(source, error) : '' }));
  });
  const commonest = [...groupBy(shaped, ({ shape }) => shape).values()].sort(
    (left, right) => right.length - left.length,
  );
  const sample = commonest.slice(0, MOST_ASKED).map(([first]) => first);
  // A second example of one shape shows which of its parts may vary.
  const seconds = commonest[0]?.slice(1, 1 + Math.max(0, LEAST_ASKED - sample.length)) ?? [];
  return [...sample, ...seconds].map(({ error }) => error);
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
