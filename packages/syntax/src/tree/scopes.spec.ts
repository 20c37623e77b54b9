import { findBinding, findWords, listUses, listVariables, parse } from '../index';

/** `^` stands before a declaration of `x`, and `~` before each place that means it. */
function read(marked, path) {
  const findMarks = (mark) =>
    [...marked.matchAll(mark)].map(({ index }) => marked.slice(0, index).replace(/[~^]/g, '').length);
  const source = parse(path, marked.replace(/[~^]/g, ''));
  return { source, declared: source.leafAt(findMarks(/\^/g)[0]), uses: findMarks(/~/g) };
}

describe.each([
  ['a constant, past a block that hides it', 'a.ts', 'const ^x = 1; { let x; x; } ~x;'],
  ['a var, outside its block', 'a.js', 'function f() { { var ^x; } return ~x; } x;'],
  ['a function, before it is declared', 'a.ts', '~x(); function ^x() {}'],
  ['a typed parameter', 'a.ts', 'function f(^x: number, y = ~x) { return ~x; } x;'],
  ['a parameter with a default', 'a.js', 'function f(^x = 1) { return ~x; } x;'],
  ['a parameter with no brackets', 'a.ts', 'items.map(^x => ~x); x;'],
  ['a name within a pattern', 'a.ts', 'const { x: y, list: [^x = 1] } = given; ~x;'],
  ['a caught error', 'a.ts', 'try { x; } catch (^x) { ~x; }'],
  ["a loop's variable", 'a.ts', 'for (const ^x of items) ~x; x;'],
  ["a loop's var, after the loop", 'a.js', 'function f() { for (var ^x of items) {} return ~x; } x;'],
  ['an import, and not members or keys', 'a.ts', "import { x as ^x } from 'a'; o.x; f({ x: 1 }, { ~x });"],
  ['an export, and not a re-export', 'a.ts', "let ^x; export { ~x as y }; export { x } from 'a';"],
  ['a type parameter', 'a.ts', 'function f<^x>(given: ~x) {} let other: x;'],
  ['a name in a template, and not in text', 'a.ts', "let ^x; f(`x ${~x}`, 'x'); // x"],
  ['a name in a file with a mark and CRLF', 'a.ts', '\ufefflet ^x;\r\n\r\n"é🙂" + ~x;\r\n'],
  ['a parameter in Python', 'a.py', 'def f(^x: int = 1):\n    return g(~x, x=2).x\nx\n'],
  [
    'a Python variable, outside its branch',
    'a.py',
    'def f():\n    if a:\n        ^x = 1\n    return ~x\nx\n',
  ],
  ["a comprehension's variable", 'a.py', '[~x for ^x in items]\nx\n'],
  ['the target of `with`', 'a.py', 'with open(p) as ^x:\n    ~x.read()\n'],
  ['an alias of an import', 'a.py', 'import json as ^x\n~x.loads(t)\n'],
  ['the rest of the arguments', 'a.py', 'def f(*^x):\n    return ~x\nx\n'],
])('%s', (_, path, marked) => {
  const { source, declared, uses } = read(marked, path);

  test('has just its own uses', () => expect(listUses(declared).map(({ start }) => start)).toEqual(uses));

  test('is found from its last use', () =>
    expect(findBinding('x', source.leafAt(uses.at(-1)))?.start).toBe(declared.start));
});

test('a global has no declaration', () =>
  expect(findBinding('window', parse('a.ts', 'window.open();').leafAt(0))).toBeUndefined());

test('a tag of HTML is no variable', () => expect(listVariables(parse('a.tsx', '<a></a>'), 'a')).toEqual([]));

test('a word is found as a name and as all of a string, and not within others', () => {
  const words = findWords(parse('a.ts', "id('id', 'an id', $id, idé); // id"), 'id');
  expect(words.map(({ start }) => start)).toEqual([0, 4]);
});

test('the empty word is found nowhere', () => expect(findWords(parse('a.ts', 'run();'), '')).toEqual([]));
