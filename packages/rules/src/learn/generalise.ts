// Anti-unification: where two rules differ in the same way before and after, the difference is a hole.
import { tokensOf } from '#syntax';
import { identityOf, type Rule } from '../rule';

const MOST_COMPARED = 150;

/** Rules that make the same edit become one, which takes all that either took. */
export function mergeEqual(rules: readonly Rule[]): Rule[] {
  const merged = new Map<string, Rule>();
  for (const rule of rules) {
    const key = identityOf(rule) + String(!!rule.isStated);
    const known = merged.get(key);
    const isAtOdds = known?.each.some((item) =>
      rule.each.some(
        (rival) => item.role === rival.role && item.before === rival.before && item.after !== rival.after,
      ),
    );
    merged.set(isAtOdds ? `${key} ${merged.size}` : key, known && !isAtOdds ? unite(known, rule) : rule);
  }
  return [...merged.values()];
}

/** The further rules that pairs of these give. */
export function generalise(rules: readonly Rule[]): Rule[] {
  const compared = rules
    .filter(({ isStated, isWithdrawn }) => !isStated && !isWithdrawn)
    .slice(0, MOST_COMPARED);
  const general = compared.flatMap((left, index) =>
    compared.slice(index + 1).flatMap((right) => antiUnify(left, right) ?? []),
  );
  const known = new Set(rules.map(identityOf));
  return mergeEqual(general)
    .filter((rule) => !known.has(identityOf(rule)))
    .map((rule) => ({ ...rule, examples: 2 }));
}

function unite(left: Rule, right: Rule): Rule {
  const union = <Item>(leftParts: Item[], rightParts: Item[]) => [
    ...new Map([...leftParts, ...rightParts].map((item) => [JSON.stringify(item), item])).values(),
  ];
  const uniteByHole = (
    leftParts: Record<string, string[]>,
    rightParts: Record<string, string[]>,
    names: string[],
  ) => Object.fromEntries(names.map((name) => [name, union(leftParts[name] ?? [], rightParts[name] ?? [])]));
  const withRoles = Object.keys(left.roles).filter((name) => right.roles[name]);
  const withTypes = Object.keys({ ...left.types, ...right.types });
  return {
    ...left,
    roles: uniteByHole(left.roles, right.roles, withRoles),
    types: withTypes.length > 0 ? uniteByHole(left.types ?? {}, right.types ?? {}, withTypes) : undefined,
    each: union(left.each, right.each),
    inside: left.inside && right.inside && union(left.inside, right.inside),
    also: union(left.also, right.also),
    imports: union(left.imports, right.imports),
    unimports: union(left.unimports, right.unimports),
    makesAsync: left.makesAsync ?? right.makesAsync,
    not: union(left.not, right.not),
    examples: left.examples && right.examples && left.examples + right.examples,
    isTested: left.isTested && right.isTested,
    isWithdrawn: left.isWithdrawn ?? right.isWithdrawn,
  };
}

function antiUnify(left: Rule, right: Rule): Rule | undefined {
  if (
    left.language !== right.language ||
    left.code !== right.code ||
    left.at !== right.at ||
    left.each.length + right.each.length > 0
  )
    return undefined;
  if (left.renames !== right.renames || left.before === left.after) return undefined;
  // A type that two parameters happen to share says nothing of a third.
  if (left.after.split(':').length > left.before.split(':').length && /:\s*\w/.test(left.after))
    return undefined;
  const [before, after] = [differences(left.before, right.before), differences(left.after, right.after)];
  if (!before || !after || String([...new Set(before)].sort()) !== String([...new Set(after)].sort()))
    return undefined;
  const message = uniteMessages(left.message, right.message);
  if (message === undefined) return undefined;

  const free = [...'ZYXWVU'].filter((letter) => !left.before.includes(`$${letter}`));
  const holes = new Map([...new Set(before)].map((pair, index) => [pair, free[index]]));
  if ([...holes.values()].includes(undefined)) return undefined;
  const open = (pattern: string, rival: string) =>
    tokensOf(pattern).reduceRight((text, { start, end, text: spelled }, index) => {
      const hole = holes.get(`${spelled} ${tokensOf(rival)[index]?.text}`);
      return hole ? `${text.slice(0, start)}$${hole}${text.slice(end)}` : text;
    }, pattern);
  const rule = unite(left, right);
  const roles = [...holes].map(
    ([pair, name]) => [name as string, [/^\d/.test(pair) ? 'number' : 'expression']] as const,
  );
  const general = {
    ...rule,
    message,
    before: open(left.before, right.before),
    after: open(left.after, right.after),
  };
  return left.at && !general.before.includes(left.at)
    ? undefined
    : {
        ...general,
        roles: { ...rule.roles, ...Object.fromEntries(roles.map(([name, spelled]) => [name, [...spelled]])) },
      };
}

/** The pairs of words in which two patterns differ, if they differ in nothing else. */
function differences(left: string, right: string): string[] | undefined {
  const [leftParts, rightParts] = [tokensOf(left), tokensOf(right)];
  if (leftParts.length !== rightParts.length) return undefined;
  const pairs = leftParts
    .map((token, index) => [token, rightParts[index] ?? token] as const)
    .filter(([x, y]) => x.text !== y.text);
  return pairs.every((pair) => pair.every(({ type }) => type === 'word'))
    ? pairs.map(([x, y]) => `${x.text} ${y.text}`)
    : undefined;
}

function uniteMessages(left: string, right: string): string | undefined {
  const [leftParts, rightParts] = [left, right].map((message) =>
    message.split(/((?<!\w)(?:'[^']*'|`[^`]*`|"[^"]*")|\s+)/),
  ) as [string[], string[]];
  const differing = leftParts.filter((word, index) => word !== rightParts[index]);
  if (
    leftParts.length !== rightParts.length ||
    differing.length > 3 ||
    differing.some((word) => /\$\d/.test(word))
  )
    return undefined;
  return leftParts
    .map((word, index) => (word === rightParts[index] ? word : word.replace(/^(['"`]?).*?\1$/s, '$1$$_$1')))
    .join('');
}
