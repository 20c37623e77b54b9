import { parse } from '../index';

const findCall = (text, path = 'a.ts') => parse(path, text).root.findAll('call_expression', 'call')[0];
const toTexts = (nodes) => nodes.map(({ text }) => text);

describe.each(['a.ts', 'a.py'])('in %s, a node has its own text and line', (path) => {
  describe.each([
    ['a byte order mark', '\ufeff', 1],
    ['CRLF and blank lines', 'x = 1\r\n\r\n', 3],
    ['letters of several bytes', 'x = "é日本"\n', 2],
    ['an emoji', 'x = "🙂"\n', 2],
  ])('behind %s', (_, above, line) => {
    test('its text', () => expect(findCall(`${above}run(1)`, path).text).toBe('run(1)'));
    test('its line', () => expect(findCall(`${above}run(1)`, path).line).toBe(line));
  });
});

describe("a tool's line and column", () => {
  const source = parse('a.ts', '\ufeffone(two);\r\n\r\n  three();\r\n');

  test.each([
    ['do not count a byte order mark', 1, 5, 'two'],
    ['count CRLF as one line break', 3, 3, 'three'],
    ['lead from white space to the next token', 2, 1, 'three'],
  ])('%s', (_, line, column, text) => expect(source.leafAt(source.offsetAt(line, column)).text).toBe(text));

  test.each([0, 9])('give no offset for the line %d, which is not there', (line) =>
    expect(source.offsetAt(line)).toBeUndefined(),
  );
});

describe('a node', () => {
  const call = findCall('run(one, /* why */ two);');
  const list = call.field('arguments');

  test('has signs among its children, and no comments', () =>
    expect(toTexts(list.children)).toEqual(['(', 'one', ',', 'two', ')']));

  test('has no signs among its named children', () => expect(toTexts(list.named)).toEqual(['one', 'two']));

  test('is the same object however it is reached', () => expect(list.named[0].parent).toBe(list));

  test('lists its ancestors from the nearest', () =>
    expect(call.ancestors.map(({ kind }) => kind)).toEqual(['expression_statement', 'program']));

  test('gives nothing for a field that it lacks', () => expect(call.field('body')).toBeUndefined());

  test('contains its children', () => expect(call.contains(list)).toBe(true));

  test('does not contain its parent', () => expect(list.contains(call)).toBe(false));
});

describe.each([
  ['short', ''],
  ['long', 'let filler;\n'.repeat(50)],
])('a search in a %s file', (_, filler) => {
  const { root } = parse('a.ts', `${filler}outer(inner()); // why\nlet name: string = 'text';`);

  test('gives nodes in the order of the text', () =>
    expect(toTexts(root.findAll('call_expression'))).toEqual(['outer(inner())', 'inner()']));

  test('does not take a keyword for the node of that name', () =>
    expect(toTexts(root.findAll('string'))).toEqual(["'text'"]));

  test('finds comments', () => expect(toTexts(root.findAll('comment'))).toEqual(['// why']));

  test("finds nothing of another grammar's kind", () => expect(root.findAll('list_splat')).toEqual([]));
});
