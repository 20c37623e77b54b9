// Anti-unification: where two rules differ in the same way before and after, the difference is a hole.
import { tokensOf } from '#syntax';
import { identityOf, type Rule } from '../rule';

const MOST_COMPARED = 150;

/** Rules that make the same edit become one, which takes all that either took. */
export function mergeEqual(rules: readonly Rule[]): Rule[] {
  const merged = new Map<string, Rule>();
  for (const rule of rules) {
    const key = identityOf(rule).replace(/\\?["' ]|\\[nt]/g, '');
    const known = merged.get(key);
    const isAtOdds = known?.each.some((one) =>
      rule.each.some(
        (other) => one.role === other.role && one.before === other.before && one.after !== other.after,
      ),
    );
    merged.set(isAtOdds ? `${key} ${merged.size}` : key, known && !isAtOdds ? unite(known, rule) : rule);
  }
  return [...merged.values()];
}

/** The further rules that pairs of these give. */
export function generalise(rules: readonly Rule[]): Rule[] {
  const some = rules.slice(0, MOST_COMPARED);
  const general = some.flatMap((a, index) => some.slice(index + 1).flatMap((b) => antiUnify(a, b) ?? []));
  const known = new Set(rules.map(identityOf));
  return mergeEqual(general)
    .filter((rule) => !known.has(identityOf(rule)))
    .map((rule) => ({ ...rule, examples: 2 }));
}

function unite(a: Rule, b: Rule): Rule {
  const union = <Item>(these: Item[], those: Item[]) => [
    ...new Map([...these, ...those].map((one) => [JSON.stringify(one), one])).values(),
  ];
  const names = Object.keys(a.roles).filter((name) => b.roles[name]);
  return {
    ...a,
    roles: Object.fromEntries(names.map((name) => [name, union(a.roles[name] ?? [], b.roles[name] ?? [])])),
    each: union(a.each, b.each),
    inside: a.inside && b.inside && union(a.inside, b.inside),
    also: union(a.also, b.also),
    imports: union(a.imports, b.imports),
    unimports: union(a.unimports, b.unimports),
    makesAsync: a.makesAsync ?? b.makesAsync,
    not: union(a.not, b.not),
    examples: a.examples && b.examples && a.examples + b.examples,
  };
}

function antiUnify(a: Rule, b: Rule): Rule | undefined {
  if (a.language !== b.language || a.code !== b.code || a.at !== b.at || a.each.length + b.each.length > 0)
    return undefined;
  // A type that two parameters happen to share says nothing of a third.
  if (a.after.split(':').length > a.before.split(':').length && /:\s*\w/.test(a.after)) return undefined;
  const [before, after] = [differences(a.before, b.before), differences(a.after, b.after)];
  if (!before || !after || String([...new Set(before)].sort()) !== String([...new Set(after)].sort()))
    return undefined;
  const message = uniteMessages(a.message, b.message);
  if (message === undefined) return undefined;

  const free = [...'ZYXWVU'].filter((letter) => !a.before.includes(`$${letter}`));
  const holes = new Map([...new Set(before)].map((pair, index) => [pair, free[index]]));
  if ([...holes.values()].includes(undefined)) return undefined;
  const open = (pattern: string, other: string) =>
    tokensOf(pattern).reduceRight((text, { start, end, text: own }, index) => {
      const hole = holes.get(`${own} ${tokensOf(other)[index]?.text}`);
      return hole ? `${text.slice(0, start)}$${hole}${text.slice(end)}` : text;
    }, pattern);
  const rule = unite(a, b);
  const roles = [...holes].map(
    ([pair, name]) => [name as string, [/^\d/.test(pair) ? 'number' : 'expression']] as const,
  );
  const general = { ...rule, message, before: open(a.before, b.before), after: open(a.after, b.after) };
  return a.at && !general.before.includes(a.at)
    ? undefined
    : {
        ...general,
        roles: { ...rule.roles, ...Object.fromEntries(roles.map(([name, own]) => [name, [...own]])) },
      };
}

/** The pairs of words in which two patterns differ, if they differ in nothing else. */
function differences(a: string, b: string): string[] | undefined {
  const [these, those] = [tokensOf(a), tokensOf(b)];
  if (these.length !== those.length) return undefined;
  const pairs = these
    .map((token, index) => [token, those[index] ?? token] as const)
    .filter(([x, y]) => x.text !== y.text);
  return pairs.every((pair) => pair.every(({ type }) => type === 'word'))
    ? pairs.map(([x, y]) => `${x.text} ${y.text}`)
    : undefined;
}

function uniteMessages(a: string, b: string): string | undefined {
  const [these, those] = [a, b].map((message) =>
    message.split(/((?<!\w)(?:'[^']*'|`[^`]*`|"[^"]*")|\s+)/),
  ) as [string[], string[]];
  const differing = these.filter((word, index) => word !== those[index]);
  if (these.length !== those.length || differing.length > 3 || differing.some((word) => /\$\d/.test(word)))
    return undefined;
  return these
    .map((word, index) => (word === those[index] ? word : word.replace(/^(['"`]?).*?\1$/s, '$1$$_$1')))
    .join('');
}
