// What may stand in each hole of a rule, going by one example.
import { isValue, roleOf, tokensOf } from '#syntax';
import type { Rewriting, Rule } from '../rule';
import type { TypeAt } from '../site';
import { listNewValues } from '../words';
import type { Abstraction } from './holes';

/**
 * A value that stays as it stood is only context, and may be any value. One that the edit wraps, tests or puts a new
 * value beside must have the example's type, or else its role. A number or a regex may be why the edit is right.
 */
export function constrainHoles(
  abstraction: Abstraction,
  rewriting: Rewriting,
  typeAt: TypeAt | undefined,
): Pick<Rule, 'roles' | 'types'> {
  const roles: Rule['roles'] = {};
  const types: Rule['roles'] = {};
  const bringsValue = listNewValues(rewriting).length > 0;
  for (const { node, text } of abstraction.before) {
    const name = text.slice(-1);
    if (!node || !/[A-Z]/.test(name) || name in roles) continue;
    const role = roleOf(node);
    const isSubject = readNeighbours(rewriting.before, text) !== readNeighbours(rewriting.after, text);
    const type = isValue(role) && isSubject ? typeAt?.(node) : undefined;
    if (type !== undefined) types[name] = [type];
    const isAnyValue =
      (type !== undefined && type !== 'unknown') || (isValue(role) && !isSubject && !bringsValue);
    roles[name] = [isAnyValue && !['number', 'regex'].includes(role) ? 'any' : role];
  }
  return { roles, types: Object.keys(types).length > 0 ? types : undefined };
}

/** One argument's place is like another's. */
function readNeighbours(pattern: string, hole: string): string {
  const tokens = tokensOf(pattern).map(({ text }) => text);
  const at = tokens.indexOf(hole);
  return `${tokens[at - 1]} ${tokens[at + 1]}`.replace(/^[(,] [),]$/, 'argument');
}
