// One name for the matchers that say the same, in Jest, Vitest, Chai, node:assert, AVA and unittest.

export const MAY_ASSERT =
  /^(expect|assert|t\.|self\.assert|pytest\.raises|chai\.|strictEqual|deepStrictEqual|deepEqual|equal|ok\()|\.should\b|\.assert_/;

const SAME: [RegExp, string][] = [
  [/^(|is|eq|eql|equals?|same)$/, 'equal'],
  [/^(ok|truthy)$/, 'truthy'],
  [/^(throws?|throwerror|raises(regex)?)$/, 'throw'],
  [/^(contains?|includes?|in)$/, 'contain'],
  [/^(itemsequal|countequal)$/, 'countequal'],
  [/^(length|lengthof)$/, 'length'],
  [/^(lastcalledwith)$/, 'lastcalledwith'],
  [/^(return|returned)$/, 'returned'],
  [/^(a|an|instanceof|isinstance)$/, 'instanceof'],
  [/^(above|greater|greaterthan)$/, 'greaterthan'],
  [/^(below|less|lessthan)$/, 'lessthan'],
];
/** These hold the expected value in their names. */
const WITH_VALUE: Record<string, string> = {
  null: 'null',
  undefined: 'undefined',
  true: 'true',
  false: 'false',
  isnone: 'none',
};
const FILLER =
  /^(expect|assert|t|self|pytest|to|be|been|have|is|that|and|deep|strict|resolves|soft|eventually|should)$/;
/** Almost any value passes these. */
const WEAK = /^(not:.*|truthy|defined|instanceof|typeof|pass)$/;

/** `names` are those along the assertion's chain. */
export function readMatcher(names: string[]): { matcher: string; value?: string } {
  const words = names.filter((name) => !FILLER.test(name));
  const last =
    words.filter((word) => !/^(not|rejects)$/.test(word)).at(-1) ?? (names.at(-1) === 'is' ? 'is' : 'ok');
  const plain = last
    .replace(/^(assert_?|to(Have)?(Been|Be)?(?=[A-Z]|$))/, '')
    .replace(/strict|deep/gi, '')
    .replace(/ErrorMatching/, 'Matching')
    .replace(/^return(?=Times|With)/i, 'returned')
    .toLowerCase();
  const isNegated = words.includes('not') !== /^(not|doesnot)./.test(plain);
  const bare = plain.replace(/^(not|doesnot)(?=.)/, '');
  const value = Object.hasOwn(WITH_VALUE, bare) ? WITH_VALUE[bare] : undefined;
  const name = value ? 'equal' : (SAME.find(([pattern]) => pattern.test(bare))?.[1] ?? bare);
  const isRejection = words.includes('rejects') && name === 'truthy';
  return { matcher: `${isNegated ? 'not:' : ''}${isRejection ? 'throw' : name}`, value };
}

export function isWeak(matcher: string): boolean {
  return WEAK.test(matcher);
}
