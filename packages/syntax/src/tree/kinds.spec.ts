import { argumentsOf, elementsOf, isValue, keyOf, namesOf, parse, roleOf, stringOf, unwrap } from '../index';

/** The node of an expression, as it stands in a call. */
function read(code, path = 'a.ts') {
  return argumentsOf(parse(path, `hold(${code})`).root.named[0].named[0])[0];
}

const toTexts = (nodes) => nodes.map(({ text }) => text);

test('brackets, await and casts are unwrapped', () =>
  expect(unwrap(read('((await load()) as Cart)!')).text).toBe('load()'));

test.each([
  ['a call are its values', 'run(one, /* why */ two,)', ['one', 'two']],
  ['a `new` with no brackets are none', 'new Map', []],
  ['a call with types are only its values', 'run<Id>(one)', ['one']],
  ['a tagged template are that template', 'sql`one`', ['`one`']],
])('the arguments of %s', (_, code, texts) => expect(toTexts(argumentsOf(read(code)))).toEqual(texts));

test.each([
  ['expect(total).not.toBe(1)', 'a.ts', ['expect', 'not', 'toBe']],
  ['(await cart)?.items!.length', 'a.ts', ['cart', 'items', 'length']],
  ['[1].map', 'a.ts', ['', 'map']],
  ['self.client.get(url)', 'a.py', ['self', 'client', 'get']],
])('the names along %s are listed', (code, path, names) => expect(namesOf(read(code, path))).toEqual(names));

test.each([
  ["'it\\'s'", 'a.ts', "it\\'s"],
  ['""', 'a.ts', ''],
  ['`one ${two}`', 'a.ts', 'one ${two}'],
  ['rb"""one"""', 'a.py', 'one'],
  ['name', 'a.ts', undefined],
])('the content of %s is as it is written', (code, path, content) =>
  expect(stringOf(read(code, path))).toBe(content),
);

test.each([
  ["'text'", 'a.ts', 'string'],
  ['`text`', 'a.ts', 'template'],
  ['-1.5', 'a.ts', 'number'],
  ['items.length', 'a.ts', 'number'],
  ['/a/', 'a.ts', 'regex'],
  ['undefined', 'a.ts', 'constant'],
  ['() => 1', 'a.ts', 'function'],
  ["size + 'px' + unit", 'a.ts', 'concatenation'],
  ['size + 1', 'a.ts', 'expression'],
  ['...rest', 'a.ts', 'spread'],
  ['{}', 'a.py', 'object'],
  ['(1, 2)', 'a.py', 'array'],
  ['None', 'a.py', 'constant'],
  ['lambda: 1', 'a.py', 'function'],
  ['key=1', 'a.py', 'part'],
])('%s in %s has the role %s', (code, path, role) => expect(roleOf(read(code, path))).toBe(role));

test('a spread is no value', () => expect(isValue('spread')).toBe(false));

test.each([
  ['are its operands', 'one && two && three', ['one', 'two', 'three']],
  ['keep another operator together', 'one - two + three', ['one - two', 'three']],
  ['keep a sum together that comes before a string', "1 + 2 + 'px'", ['1 + 2', "'px'"]],
])('the elements of a chain %s', (_, code, texts) =>
  expect(toTexts(elementsOf([read(code)], { isChain: true }))).toEqual(texts),
);

describe('a key', () => {
  test.each([
    ['layout', 'run(\r\n\tone,\r\n\ttwo\r\n)', 'run(one, two)'],
    ['quotes', 'run("one")', "run('one')"],
    ['a comma before a bracket', '[one, two,]', '[one, two]'],
  ])('ignores %s', (_, code, twin) => expect(keyOf(code)).toBe(keyOf(twin)));

  test('heeds the spaces in a string', () => expect(keyOf("'one two'")).not.toBe(keyOf("'onetwo'")));
});
