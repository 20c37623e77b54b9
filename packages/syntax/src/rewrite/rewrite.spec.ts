import {
  applyRewrites,
  escapePattern,
  fillPattern,
  matchPattern,
  parseCode,
  splice,
  tokensOf,
} from '../index';

const listNodes = (node) => [node, ...node.named.flatMap(listNodes)];

function findMatches(pattern, source, options) {
  const matches = listNodes(source.root).flatMap((node) => matchPattern(pattern, node, options) ?? []);
  // A statement matches as its expression does, and the innermost counts.
  return [...new Map(matches.map((match) => [`${match.start}-${match.end}`, match])).values()];
}

/** What the holes stand for at the first match. */
function bind(pattern, code, options) {
  const [match] = findMatches(pattern, parseCode('a.ts', code), options);
  return match && Object.fromEntries(Object.entries(match.bindings).map(([name, { text }]) => [name, text]));
}

function rewrite(before, after, code, path = 'a.ts') {
  const source = parseCode(path, code);
  const rewrites = findMatches(before, source).flatMap((match) => {
    const pieces = fillPattern(before, after, match);
    return pieces ? { ...match, pieces } : [];
  });
  return splice(source, rewrites).text;
}

describe('a pattern', () => {
  test('is read as words, signs, holes, lists and strings', () =>
    expect(tokensOf("$el $A $$$B 'a $C' ;").map(({ type }) => type)).toEqual([
      'word',
      'hole',
      'list',
      'string',
      'sign',
    ]));

  test('has no holes once it is escaped', () =>
    expect(bind(escapePattern("f($A, '$1')"), "f($A, '$1')")).toEqual({}));

  test.each([
    ['binds a whole expression', 'f($A)', 'f(a + g(b))', { A: 'a + g(b)' }],
    ['binds a run of arguments', 'f($A, $$$B)', 'f(a, b, c)', { A: 'a', B: 'b, c' }],
    ['binds an empty run', 'f($$$A)', 'f()', { A: '' }],
    ['binds a part of a string, in any quotes', "f('old/$A')", 'f("old/cart")', { A: 'cart' }],
    ['passes over line breaks and a last comma', 'f($A, $B)', 'f(\r\n\ta,\r\n\tb,\r\n)', { A: 'a', B: 'b' }],
    ['takes a repeated hole in another layout', '$A === $A', 'g(a,b) === g(a, b)', { A: 'g(a,b)' }],
  ])('%s', (_, pattern, code, bindings) => expect(bind(pattern, code)).toEqual(bindings));

  test.each([
    ['a longer name', 'f($A)', 'ff(a)'],
    ['more arguments', 'f($A)', 'f(a, b)'],
    ['a repeated hole that differs', '$A === $A', 'a === b'],
    ['code in a string or a comment', 'f($A)', "'f(a)' // f(b)"],
    ['code whose comment would be lost', 'f($A)', 'f(/* why */ a)'],
    ['a string in which a dot stands for another letter', "f('a.b')", "f('a-b')"],
    ['anything, if its brackets are not closed', 'f($A', 'f(a)'],
  ])('does not match %s', (_, pattern, code) => expect(bind(pattern, code)).toBeUndefined());

  test('takes only a node of the role that is asked for', () =>
    expect(bind('f($A)', "f(1); f('one');", { roles: { A: ['string'] } })).toEqual({ A: "'one'" }));

  test('takes only the name that is given', () =>
    expect(bind('$1($A)', 'f(a); g(b);', { given: { 1: { text: 'g' } } })).toEqual({ 1: 'g', A: 'b' }));
});

describe('a rewrite', () => {
  test.each([
    ['swaps arguments', 'f($A, $B)', 'g($B, $A)', 'f(a, b);', 'g(b, a);'],
    ['reaches into its own holes', 'f($A)', 'g($A)', 'f(f(a));', 'g(g(a));'],
    ['drops the comma of an empty run', 'f($$$A)', 'g($$$A, 1)', 'f();', 'g(1);'],
    ['drops the comma before an empty run', 'f($$$A)', 'g(1, $$$A)', 'f();', 'g(1);'],
    [
      "writes a string in the file's quotes",
      'f($A)',
      "f($A, 'utf8')",
      'x = "a"; f(b);',
      'x = "a"; f(b, "utf8");',
    ],
    [
      'takes the quotes that the content allows',
      "f('$A')",
      "g('$A')",
      `x = 'a'; f("it's");`,
      `x = 'a'; g("it's");`,
    ],
    [
      'keeps a mark, CRLF and blank lines',
      'f($A)',
      'g($A)',
      '\ufefff("é🙂");\r\n\r\nf(b);\r\n',
      '\ufeffg("é🙂");\r\n\r\ng(b);\r\n',
    ],
    [
      'follows a list with an item on each line',
      'f($A)',
      'f($A, 1)',
      'f(\r\n\ta,\r\n);',
      'f(\r\n\ta,\r\n\t1,\r\n);',
    ],
    [
      "gives new lines the file's indentation and endings",
      'f($A);',
      'if ($A) {\n\tg();\n}',
      '{\r\n    f(a);\r\n}',
      '{\r\n    if (a) {\r\n        g();\r\n    }\r\n}',
    ],
  ])('%s', (_, before, after, code, expected) => expect(rewrite(before, after, code)).toBe(expected));

  test.each([
    ['a hole that would be torn', 'size($A)', '$A.length', 'x = size(a || b);', 'x = (a || b).length;'],
    ['a result that would be torn', 'add($A, $B)', '$A + $B', 'x = add(a, b) * 2;', 'x = (a + b) * 2;'],
    [
      'an object that would be a body',
      'copy($A)',
      '{ ...$A }',
      'x = () => copy(a);',
      'x = () => ({ ...a });',
    ],
    ['a ?? beside a ||', 'or($A, $B)', '$A ?? $B', 'x = or(a, b) || c;', 'x = (a ?? b) || c;'],
    ['a sign before a power', 'pow($A, $B)', '$A ** $B', 'x = pow(-a, 2);', 'x = (-a) ** 2;'],
    ['nothing that binds tightly enough', 'size($A)', '$A.length', 'x = size(a.b);', 'x = a.b.length;'],
  ])('brackets %s', (_, before, after, code, expected) =>
    expect(rewrite(before, after, code)).toBe(expected),
  );

  test.each([
    ['has a hole that nothing fills', 'f($A)', 'g($B)', 'f(a);'],
    ['would not parse', 'f($A)', 'g($A', 'f(a);'],
    ['would go on from the line above', 'f($A)', '[$A].map(g)', 'x = y\nf(a)\n'],
    ['would put two statements under one `if`', 'f($A);', 'g($A); h();', 'if (x) f(a);'],
  ])('is not made if it %s', (_, before, after, code) => expect(rewrite(before, after, code)).toBe(code));

  test('is made in a file that has an error elsewhere', () =>
    expect(rewrite('f($A)', 'g($A)', 'f(a);\nconst = 1;')).toBe('g(a);\nconst = 1;'));

  test('keeps the comma that makes a tuple in Python', () =>
    expect(rewrite('f($$$A)', '(1, $$$A)', 'x = f()', 'a.py')).toBe('x = (1, )'));

  test('brackets in Python too', () =>
    expect(rewrite('size($A)', '$A.size', 'x = size(a or b)\r\n', 'a.py')).toBe('x = (a or b).size\r\n'));

  test("leaves a component's markup alone", () =>
    expect(rewrite('f($A)', 'g($A)', '<p>f(a)</p><script>f(a);</script>', 'a.vue')).toBe(
      '<p>f(a)</p><script>g(a);</script>',
    ));
});

test('of two rewrites that overlap, only the first is placed', () => {
  const first = { start: 0, end: 5, pieces: ['c'] };
  const { placed } = splice(parseCode('a.ts', 'a + b + d'), [{ start: 4, end: 9, pieces: ['e'] }, first]);
  expect([...placed.keys()]).toEqual([first]);
});

test('plain rewrites may come in any order', () => {
  const rewrites = [
    { start: 3, end: 3, text: '!' },
    { start: 0, end: 1, text: '' },
  ];
  expect(applyRewrites('abc', rewrites)).toBe('bc!');
});
