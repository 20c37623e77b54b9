import { parseJson } from './json';

const parse = (text) => parseJson(text, 'a.json');

test.each([
  ['comments', '// Ours.\n{ /* one */ "a": [1] }'],
  ['trailing commas', '{ "a": [1,], }'],
  ['blank lines and tabs', '\n\n{\n\n\t"a": [1]\n}\n\n'],
  ['CRLF', '{\r\n  "a": [1] // one\r\n}\r\n'],
])('JSON may have %s', (_, text) => expect(parse(text).data).toEqual({ a: [1] }));

test('a string keeps what looks like a comment', () =>
  expect(parse('{ "url": "http://host/*" }').data).toEqual({ url: 'http://host/*' }));

test('two objects may have the same key', () =>
  expect(parse('[{ "a": 1 }, { "a": 2 }]').data).toEqual([{ a: 1 }, { a: 2 }]));

test('the key __proto__ gives no properties to its object', () =>
  expect(parse('{ "__proto__": { "isAdmin": true } }').data.isAdmin).toBeUndefined());

test.each([
  ['a missing comma', '{\n"a": 1\n"b": 2\n}', 'a.json:3: this is not valid JSON: comma expected at "b": 2'],
  ['single quotes', "{\n'a': 1 }", "a.json:2: this is not valid JSON: invalid symbol at 'a': 1 }"],
  ['curly quotes', '{ “a”: 1 }', 'a.json:1: this is not valid JSON: invalid symbol at “a”'],
  ['a Windows path with single backslashes', '{ "a": "C:\\src" }', 'invalid escape character at "C:\\src"'],
  ['a brace that is never closed', '{ "a": 1', 'a.json:1: this is not valid JSON: close brace expected'],
  ['a second value', '{}\n{}', 'a.json:2: this is not valid JSON: end of file expected'],
  [
    'the marks of a merge',
    '{\n<<<<<<< HEAD\n}',
    'a.json:2: this is not valid JSON: invalid symbol at <<<<<<<',
  ],
  ['a repeated key', '{ "a": [{\n"b": 1,\n"b": 2 }] }', 'a.json:3: the key "b" appears twice. Keep one.'],
  ['no text', '', 'a.json:1: this is not valid JSON: it is empty'],
  ['only blank lines', '\n \n', 'a.json:1: this is not valid JSON: it is empty'],
])('JSON with %s is refused at its line', (_, text, message) => expect(() => parse(text)).toThrow(message));

test.each([4000, 100_000])('JSON that nests %d deep is refused, and overflows no stack', (depth) =>
  expect(() => parse('['.repeat(depth) + ']'.repeat(depth))).toThrow(
    'a.json:1: the JSON is nested too deeply.',
  ),
);

describe('the line of', () => {
  const { lineOf } = parse('\n{\n"agents":\n{ "list": [\n1,\n2\n] }\n}');

  test.each([
    ['the whole is where it starts', [], 2],
    ['a key is its own, and not that of its value', ['agents'], 3],
    ['an entry of a list is its own', ['agents', 'list', 1], 6],
    ['a missing key is that of the nearest key above', ['agents', 'none', 'deeper'], 3],
  ])('%s', (_, path, line) => expect(lineOf(path)).toBe(line));
});
