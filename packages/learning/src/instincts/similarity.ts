import type { Instinct } from './file';

/** Tools of which a team uses one. */
export const RIVALS = [
  ['npm', 'pnpm', 'yarn', 'bun'],
  ['jest', 'vitest', 'mocha'],
  ['grep', 'rg', 'ag'],
  ['find', 'fd'],
  ['pip', 'pip3', 'uv', 'poetry', 'pipenv'],
  ['python', 'python3'],
  ['eslint', 'biome', 'oxlint'],
  ['docker', 'podman'],
];

const FILLER = new Set(
  (
    'a about actually add adding after again all already also always an and any are as at be been before but by can ' +
    'create creating did do does each every for from has have here i if implementing in instead into is it its just ' +
    'know let make me must my need new now of ok on once one only or our please prefer rather remember said say should ' +
    'so still sure than that the their them then there these this those time to told try use used using want was we ' +
    'what when whenever which while will with work working write writing wrong you your'
  ).split(' '),
);
const DENIAL = /^(?:no|not|never|dont|doesnt|shouldnt|avoid|stop|without|insteadof|ratherthan)$/;

/** What a text speaks of, as stems. One that it denies starts with "!". */
export type Terms = ReadonlySet<string>;

export function termsOf(text: string): Terms {
  const terms = new Set<string>();
  const plain = text
    .slice(0, 4000)
    .toLowerCase()
    .replace(/['’]s\b|['’]/g, '')
    .replace(/^\s*no+\b(?=\W|$)(?! \w+s\b)|\bdo(?: no|n)t forget\b/g, '')
    .replace(/\b(instead|rather) (of|than)\b/g, '$1$2')
    .replace(/\b(prefer [^.\n]{1,80}? )over\b/g, '$1not');
  for (const clause of plain.split(/[.,;:!?](?:\s|$)|\n| [-–—] | but /)) {
    let sign = '';
    for (const word of clause.match(/[\p{L}\p{N}]+/gu) ?? []) {
      if (DENIAL.test(word)) sign = '!';
      else if (!FILLER.has(word)) terms.add(sign + stemOf(word));
    }
  }
  return terms;
}

/** The same with no regard to what is denied. */
export function topicOf(terms: Terms): Terms {
  return new Set([...terms].map((term) => term.replace('!', '')));
}

export function topicOfInstinct({ trigger, title, action }: Instinct): Terms {
  return topicOf(termsOf(`${trigger}\n${title}\n${action}`));
}

export function shared(a: Terms, b: Terms): number {
  let count = 0;
  for (const term of a) if (b.has(term)) count++;
  return count;
}

/** From 0 to 1: Dice's coefficient. */
export function likeness(a: Terms, b: Terms): number {
  return (2 * shared(a, b)) / (a.size + b.size || 1);
}

/** One denies what the other says, or names another number or a rival tool. */
export function clash(a: Terms, b: Terms): boolean {
  const [onlyA, onlyB] = [[...a].filter((term) => !b.has(term)), [...b].filter((term) => !a.has(term))];
  const opposed = (x: string, y: string) =>
    x === `!${y}` ||
    y === `!${x}` ||
    (/^\d+$/.test(x) && /^\d+$/.test(y)) ||
    RIVALS.some((family) => family.includes(x) && family.includes(y));
  return onlyA.some((x) => onlyB.some((y) => opposed(x, y)));
}

/** What an instinct says, in a form that can be compared. */
export interface Claim {
  when: Terms;
  does: Terms;
  fingerprint?: string;
}

export function claimOf({ trigger, action, fields }: Pick<Instinct, 'trigger' | 'action' | 'fields'>): Claim {
  return { when: topicOf(termsOf(trigger)), does: termsOf(action), fingerprint: fields.fingerprint };
}

/** The same advice, maybe in other words. One word put for another is no agreement; a few more words are. */
export function agree(a: Claim, b: Claim): boolean {
  const isPart = shared(a.does, b.does) === Math.min(a.does.size, b.does.size);
  return isSameCase(a, b) && likeness(a.does, b.does) >= (isPart ? 0.6 : 0.85) && !clash(a.does, b.does);
}

export function contradict(a: Claim, b: Claim): boolean {
  return (
    !a.fingerprint &&
    isSameCase(a, b) &&
    likeness(topicOf(a.does), topicOf(b.does)) >= 0.5 &&
    clash(a.does, b.does)
  );
}

function isSameCase(a: Claim, b: Claim): boolean {
  return (
    a.fingerprint === b.fingerprint && (a.when.size + b.when.size === 0 || likeness(a.when, b.when) >= 0.3)
  );
}

function stemOf(word: string): string {
  if (word.length <= 4) return word;
  return word
    .replace(/(?<=...)(?:ations?|ing|ies|ed|es|e|y|(?<!s)s)$/, '')
    .replace(/(?<=...)([gmnpt])\1$/, '$1');
}
