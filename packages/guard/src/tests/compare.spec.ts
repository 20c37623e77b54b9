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
