// Of a large group of errors, the few that an agent is asked to mend. They differ, so that each teaches another rule.
import { join } from 'node:path';
import type { ErrorSite } from '#checks';
import { readIfThere } from '#disk';
import { isCall, isMember, parse, roleOf, type Source, type SyntaxNode } from '#syntax';
import type { RepairStep } from '../step';
import { suitsRules } from './sites';

const LEAST_ERRORS = 6;
const MOST_ASKED = 4;
const LEAST_ASKED = 2;
const MOST_FILES_READ = 60;

export function isLarge(errors: readonly ErrorSite[]): boolean {
  const suited = errors.filter(suitsRules);
  return new Set(suited.map(({ path, line, column }) => `${path}:${line}:${column}`)).size >= LEAST_ERRORS;
}

/** One error of each of the commonest shapes of code, each from a file with few errors. */
export function chooseSample(errors: readonly ErrorSite[], { workspace }: RepairStep): ErrorSite[] {
  const byFile = new Map<string, ErrorSite[]>();
  for (const error of errors.filter(suitsRules))
    if (!byFile.get(error.path as string)?.push(error)) byFile.set(error.path as string, [error]);
  const stride = Math.ceil(byFile.size / MOST_FILES_READ);
  // The order in which the checks happened to end must not change the prompt.
  const files = [...byFile]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .filter((_, index) => index % stride === 0)
    .sort(([, a], [, b]) => a.length - b.length);

  const shapes = new Map<string, ErrorSite[]>();
  for (const [path, own] of files) {
    const source = parse(path, readIfThere(join(workspace, path)) ?? '');
    for (const error of own) {
      const shape = source ? shapeAt(source, error) : '';
      if (!shapes.get(shape)?.push(error)) shapes.set(shape, [error]);
    }
  }
  const commonest = [...shapes.values()].sort((a, b) => b.length - a.length);
  const sample = commonest.slice(0, MOST_ASKED).map(([first]) => first as ErrorSite);
  // A second example of one shape shows which of its parts may vary.
  return sample.length >= LEAST_ASKED ? sample : [...sample, ...(commonest[0]?.slice(1, LEAST_ASKED) ?? [])];
}

/** The signs of the expression at an error, and the roles of its parts. */
function shapeAt(source: Source, { line = 1, column }: ErrorSite): string {
  const leaf = source.leafAt(source.offsetAt(line, column) ?? 0);
  const isAround = (node: SyntaxNode) =>
    isMember(node) || isCall(node) || /^(binary|unary|subscript)/.test(node.kind);
  let node = leaf.isNamed ? leaf : (leaf.parent ?? leaf);
  for (let steps = 0; steps < 3 && node.parent && isAround(node.parent); steps++) node = node.parent;
  const describe = (one: SyntaxNode, depth: number): string => {
    if (!one.isNamed || (one.kind === 'property_identifier' && depth > 0)) return one.text;
    const isOpened =
      depth < 2 &&
      (one === node || one.contains(leaf) || /^argument/.test(one.kind)) &&
      roleOf(one) !== 'statement';
    return isOpened && one.named.length > 0 && roleOf(one) !== 'string'
      ? one.children.map((child) => describe(child, depth + 1)).join(' ')
      : roleOf(one);
  };
  return describe(node, 0);
}
