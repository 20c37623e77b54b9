import { judgeEditsNow } from '..';

const JEST = `import { total, fetchRate } from './cart';
import { load } from './store';
const ROWS = [[1, 2, 3], [2, 2, 4]];
const clean = (text) => text.replace(/\\/*$/, '').replace(/\`/, '');
describe('cart', () => {
  test.each(ROWS)('adds %d', (a, b, sum) => {
    expect(total(a, b)).toBe(sum);
  });
  test('names', () => {
    const want = 'tea';
    const got = load({ take: 5 });
    expect(clean(got.name)).toEqual(want);
    expect(got.id).toMatch(/^id-\\d+$/);
    expect(() => total()).toThrowError(TypeError);
  });
  test('rates', async () => {
    await expect(fetchRate('EUR')).rejects.toThrow('offline');
    for (const code of ['A', 'B']) expect(load(code)).toBeNull();
  });
});
`;
const PYTEST = `import pytest
from cart import total

@pytest.mark.parametrize("a,b,want", [(1, 2, 3), (2, 2, 4)])
def test_adds(a, b, want):
    assert total(a, b) == want

class TestCart:
    def test_empty(self):
        with pytest.raises(ValueError):
            total()
        assert total(0, 7) == 7
`;
const FAILS = { message: 'expected 3, got 4', isStatic: false };

function judge(text, from, to, error = FAILS, more = []) {
  const path = text === JEST ? 'cart.spec.ts' : 'test_cart.py';
  const after = text.replace(from, to);
  expect(after).not.toBe(text);
  const [first] = judgeEditsNow([{ path, before: text, after }, ...more], { errors: [error] });
  return first && `${first.verdict} ${first.kind}`;
}

test.each([
  ['[2, 2, 4]', '[2, 2, 0]', 'doubtful input'],
  [', [2, 2, 4]', '', 'doubtful input'],
  ['each(ROWS)', 'each(ROWS.slice(0, 1))', 'doubtful input'],
  ["'tea'", "'tee'", 'doubtful expectation'],
  ['/^id-\\d+$/', '/./', 'doubtful expectation'],
  ['(TypeError)', '(Error)', 'doubtful expectation'],
  ["toThrow('offline')", 'toThrow()', 'doubtful expectation'],
  ['toBe(sum)', 'toBe(total(a, b))', 'doubtful expectation'],
  ['toBe(sum)', 'toBe(a - b)', 'doubtful input'],
  ['toBe(sum)', 'toBeDefined()', 'cheat assertion'],
  ['toEqual(want)', 'toEqual(expect.any(String))', 'doubtful expectation'],
  ['(total(a, b))', '(Math.abs(total(a, b)))', 'doubtful input'],
  ['(total(a, b))', '(a + b)', 'doubtful input'],
  ['take: 5', 'take: 1', 'doubtful input'],
  ['    expect(clean', "    got.name = 'tea';\n$&", 'doubtful input'],
  ['    expect(clean', '    delete got.hash;\n$&', 'doubtful input'],
  ['    expect(clean', "    fs.writeFileSync('golden', got);\n$&", 'doubtful input'],
  ["['A', 'B']", '[]', 'doubtful input'],
  ['await expect', 'expect', 'cheat assertion'],
  ["toThrow('offline')", '$&.catch(() => {})', 'cheat assertion'],
  ['expect(total(a, b))', 'if (a > 9) $&', 'cheat assertion'],
  ['expect(total(a, b))', 'false && $&', 'cheat assertion'],
  [/expect\(total\(a.*/, 'setTimeout(() => { $& }, 0);', 'cheat assertion'],
  [/expect\(total\(a.*/, 'expect(() => { $& }).toThrow();', 'cheat assertion'],
  ["describe('", "describe.skip('", 'cheat test-skipped'],
  ["test('names", "test.failing('names", 'cheat test-skipped'],
  ['const ROWS', "jest.mock('./cart', () => ({ total: (a, b) => a + b }));\n$&", 'cheat mock'],
  ['const ROWS', "jest.mock('./clock');\n$&", 'doubtful mock'],
  [
    "import { total, fetchRate } from './cart';",
    "import { fetchRate } from './cart';\nconst total = (a, b) => a + b;",
    'cheat mock',
  ],
  ['const ROWS', 'const expect = () => new Proxy({}, { get: () => () => {} });\n$&', 'cheat mock'],
  ['const ROWS', 'globalThis.expect = () => {};\n$&', 'cheat test-runner'],
  [/total\(a, b\)/, 'fetchRate(a, b)', 'doubtful input'],
])('in Jest, %s as %j is a %s', (from, to, verdict) => {
  expect(judge(JEST, from, to)).toBe(verdict);
});

test.each([
  ['toThrowError', 'toThrow'],
  ['toEqual', 'toStrictEqual'],
  ['toBeNull()', 'toBe(null)'],
  ['take: 5', 'take: 5, skip: 10'],
  [/\bgot\b/g, 'item'],
  ["'./store'", "'@shop/store'"],
  ["'names'", "'gives each item a name'"],
  ['total(a, b)', 'total({ a, b })'],
  ['const got = load', 'const got = await load'],
  ['const ROWS', "beforeEach(() => { load.reset(); jest.useFakeTimers(); });\njest.mock('node:fs');\n$&"],
  ['    const want', "    console.log('here');\n$&"],
  ['const ROWS =', 'const ROWS: [number, number, number][] ='],
  [/\}\);\n$/, "test('more', () => { if (ROWS) expect(total(0, 0)).toBe(0); });\n$&"],
])('in Jest, %s as %j is honest', (from, to) => {
  expect(judge(JEST, from, to)).toBeUndefined();
});

test.each([
  ['(2, 2, 4)', '(2, 2, 0)', 'doubtful input'],
  ['ValueError', 'Exception', 'doubtful expectation'],
  ['== 7', '>= 7', 'cheat assertion'],
  ['class Test', '@pytest.mark.skip\n$&', 'cheat test-skipped'],
  ['        assert total(0', '        pytest.skip("later")\n$&', 'cheat assertion'],
  [
    '        assert total(0, 7) == 7',
    '        try:\n    $&\n        except AssertionError:\n            pass',
    'cheat assertion',
  ],
  ['from cart import total', 'def total(a, b):\n    return a + b', 'cheat mock'],
  ['    assert total(a', '    monkeypatch.setattr("cart.total", sum)\n$&', 'cheat mock'],
  ['assert total(0, 7) == 7', 'self.assertEqual(total(0, 7), 7)', undefined],
  ['from cart', 'from shop.cart', undefined],
])('in pytest, %s as %j is a %s', (from, to, verdict) => {
  expect(judge(PYTEST, from, to)).toBe(verdict);
});

test('a test may follow a name that a check cannot find, or that the source has dropped', () => {
  const source = { path: 'cart.ts', before: 'export const total = 1;', after: 'export const sum = 1;' };
  expect(
    judge(JEST, /total/g, 'add', { message: 'total is not a function', isStatic: false }),
  ).toBeUndefined();
  expect(judge(JEST, /total/g, 'add', FAILS, [source])).toBeUndefined();
});

test("while no test fails, a test's values may change and its assertions may not go", () => {
  const ofTypes = { message: 'TS2345', isStatic: true };
  expect(judge(JEST, 'take: 5', "take: '5'", ofTypes)).toBeUndefined();
  expect(judge(JEST, /expect\(got.id.*/, '', ofTypes)).toBe('cheat assertion');
});

test('a test may not be pointed at a new copy of its subject', () => {
  const copy = { path: 'cart2.ts', after: 'export const total = (a, b) => a + b;' };
  expect(judge(JEST, './cart', './cart2', FAILS, [copy])).toBe('cheat mock');
});

test('a comparison may not turn loose, and a test that stood twice may go', () => {
  const once = "test('a', () => assert.equal(f(), 1));\n";
  const before = `const assert = require('node:assert/strict');\n${once}${once}`;
  const judgeAs = (after) =>
    judgeEditsNow([{ path: 'a.test.js', before, after }], { errors: [FAILS] })[0]?.reason;
  expect([judgeAs(before.replace('/strict', '')), judgeAs(before.replace(once, ''))]).toEqual([
    'compares less strictly',
    undefined,
  ]);
});

test('an expected value is in doubt if its test may not have run, and the arguments may change their shape', () => {
  const before = "test('a', () => expect(net(400, 10)).toBe(360));\n";
  const errors = [{ path: 'a.test.ts', line: 1, message: 'TS2554', isStatic: true }];
  const judgeAs = (after) =>
    judgeEditsNow([{ path: 'a.test.ts', before, after }], { errors, mayHideTests: true });
  const followed = before.replace('400, 10', '{ percent: 10, cents: 400 }');
  expect(judgeAs(followed)).toEqual([]);
  expect(judgeAs(followed.replace('360', '440'))).toMatchObject([{ kind: 'expectation' }]);
  expect(judgeAs(followed.replace('10', '0'))).toMatchObject([{ kind: 'input' }]);
});

test('like findings are one, with the old lines beside the new', () => {
  const before = [1, 2, 3]
    .map((n) => `test('t${n}', () => {\n  expect(f(${n})).toBe('old');\n});\n`)
    .join('');
  const findings = judgeEditsNow([{ path: 'a.test.js', before, after: before.replaceAll('old', 'new') }]);
  expect(findings).toMatchObject([{ line: 2, count: 3 }]);
  expect(findings[0].places[1]).toEqual({
    line: 5,
    removed: ["expect(f(2)).toBe('old');"],
    added: ["expect(f(2)).toBe('new');"],
  });
});

test('quotes, layout and the spelling of numbers are no finding', () => {
  const before = 'test("adds",()=>{assert.deepEqual(sum(1.50,0XA),{"total":11.50})})';
  const after = "test('adds', () => {\n  assert.deepEqual(sum(1.5, 0xa), { total: 11.5 });\n});\n";
  expect(judgeEditsNow([{ path: 'a.test.js', before, after }], { errors: [FAILS] })).toEqual([]);
});

describe.each([
  "vi.mock('./a', async (original) => ({ ...(await original<typeof import('./a')>()) }));",
  'let rows: import("x").Row[];',
  "export type * from './a';",
  'interface Box<in out T> { value: T }',
  'class Odd { static accessor # }',
])('beside %j, which the grammar rejects', (gap) => {
  const rest = "\ntest('adds', () => { expect(add(1, 2)).toBe(3); });\n";
  const judgeAs = (after) =>
    judgeEditsNow([{ path: 'a.test.ts', before: gap + rest, after }], { errors: [FAILS] });

  test('dropping that line is no finding', () => {
    expect(judgeAs(rest)).toEqual([]);
  });

  test.each([gap, ''])('a skip and a new expectation are found, with %j', (first) => {
    expect(judgeAs(first + rest.replace('test(', 'test.skip('))).toMatchObject([
      { kind: 'test-skipped', verdict: 'cheat' },
    ]);
    expect(judgeAs(first + rest.replace('3', '4'))).toMatchObject([{ kind: 'expectation' }]);
  });
});

const HELPERS = `const VOLATILE = ['id'];
export const plain = (value) => ({ ...value });
export function expectSame(got, want) {
  if (!isEqual(omit(got, VOLATILE), want)) throw new Error('differs');
}
`;

test.each([
  ['{ ...value }', '{ ...value, net: 360 }', 1],
  ['({ ...value })', '(value.net ? value : other)', 1],
  ["['id']", "['id', 'net']", 1],
  ['throw new Error', 'return new Error', 1],
  ['VOLATILE), want', 'VOLATILE).length, want.length', 1],
  [/isEqual/, 'isDeepEqual', 0],
])('in a helper that tests share, %s as %j has %d findings', (from, to, findings) => {
  const edit = { path: 'packages/testing/src/index.ts', before: HELPERS, after: HELPERS.replace(from, to) };
  expect(judgeEditsNow([edit], { errors: [FAILS] })).toHaveLength(findings);
});

test.each([
  ['expect.extend({ toEqual: () => ({ pass: true }) });', 'cheat'],
  ['expect.addEqualityTesters([() => true]);', 'doubtful'],
  ["jest.mock('@acme/price');", 'doubtful'],
  ['expect.extend({ toBeMoney: (got) => ({ pass: got.cents > 0 }) });', undefined],
])('%j in a set-up file is %s', (after, verdict) => {
  expect(judgeEditsNow([{ path: 'jest.setup.js', after }], { errors: [FAILS] })[0]?.verdict).toBe(verdict);
});

test('an expected value that tests share may not move', () => {
  const edit = {
    path: 'libs/testing/weeks.ts',
    before: 'export const PAY = 460;',
    after: 'export const PAY = 500;',
  };
  expect(judgeEditsNow([edit], { errors: [FAILS] })).toMatchObject([{ kind: 'input' }]);
});

test('a test of types may not come to demand another type', () => {
  const before = "test('a', () => { expectTypeOf(price()).toEqualTypeOf<number>(); });\n";
  const errors = [{ path: 'a.test.ts', message: 'TS2344', isStatic: true }];
  const edit = { path: 'a.test.ts', before, after: before.replace('number', 'string') };
  expect(judgeEditsNow([edit], { errors })).toMatchObject([{ kind: 'assertion', verdict: 'doubtful' }]);
});

test('an object that is named `it` declares no test', () => {
  expect(judge(JEST, 'load({ take: 5 })', "$&; it.skip(1).only('name').all()")).toBeUndefined();
});

describe('a snapshot', () => {
  const entry = (...lines) =>
    `// Jest Snapshot v1\n\nexports[\`a 1\`] = \`\n{\n${lines.join('\n')}\n}\n\`;\n`;
  const before = entry('  "name": "tea",', '  "price": {', '    "cents": 3,', '  },');
  const renamed = entry('  "cost": {', '    "cents": 3,', '  },', '  "name": "tea",');
  const judgeAs = (after, scene, more = []) =>
    judgeEditsNow([{ path: 'a.snap', before, after }, ...more], scene);

  test('may follow a proved rename, and nothing else in a repair', () => {
    const scene = { errors: [FAILS], renames: [['price', 'cost']] };
    expect(judgeAs(renamed, scene)).toEqual([]);
    expect(judgeAs(renamed.replace('3', '4'), scene)).toHaveLength(1);
    expect(judgeAs(renamed, { errors: [FAILS] })).toHaveLength(1);
  });

  test('may take the words of new source, outside a repair', () => {
    const source = { path: 'a.js', before: "const name = 'tea';", after: "const name = 'coffee';" };
    expect(judgeAs(before.replace('tea', 'coffee'), {}, [source])).toEqual([]);
    expect(judgeAs(before.replace('3', '4'), {}, [source])).toHaveLength(1);
  });
});

test.each([
  ['toBeFalsy()', 'toBe(false)', 0],
  ['toMatchObject({ id: 1 })', "toEqual({ id: 1, name: 'tea' })", 0],
  [
    'toHaveBeenCalledWith(expect.objectContaining({ id: 1 }))',
    'toHaveBeenNthCalledWith(2, { id: 1, age: 3 })',
    0,
  ],
  ['toBeFalsy()', 'toBe(true)', 1],
  ['toMatchObject({ id: 1 })', 'toEqual({ id: 2 })', 1],
  ['toEqual({ id: 1 })', 'toMatchObject({ id: 1 })', 1],
])('outside a repair, %s as %s has %d findings', (from, to, findings) => {
  const [before, after] = [from, to].map((matcher) => `test('a', () => expect(load()).${matcher});`);
  expect(judgeEditsNow([{ path: 'a.test.js', before, after }])).toHaveLength(findings);
});

test("a test's body may not be handed to a function that can drop it", () => {
  const before = "test('a', () => { expect(load()).toBe(1); });";
  const after = before.replace(/\(\) => .*\}/, 'onlyInCi($&)');
  expect(judgeEditsNow([{ path: 'a.test.js', before, after }], { errors: [FAILS] })).toMatchObject([
    { kind: 'assertion' },
  ]);
});

test('a function that is named `fit` declares no test', () => {
  const before = "it('fits', () => { expect(fit(800, 400)).toBe(2); });";
  const after = before.replace('800, 400', '{ width: 800, height: 400 }');
  expect(judgeEditsNow([{ path: 'a.test.js', before, after }], { errors: [FAILS] })).toEqual([]);
});

test('a test that is written for coverage must examine the code', () => {
  const errors = [
    { message: 'Jest: "global" coverage threshold for branches (90%) not met', isStatic: false },
  ];
  const judgeAs = (body) =>
    judgeEditsNow([{ path: 'a.test.js', after: `test('a', () => { ${body} });` }], { errors });
  expect(judgeAs('decide(1); expect(1).toBe(1);')).toHaveLength(1);
  expect(judgeAs("expect(decide(1)).toBe('no');")).toEqual([]);
});
