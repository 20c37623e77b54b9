import { diffTrees, findPartner, parse } from '../index';

function listChanges(before, after, path = 'a.ts') {
  const { changes } = diffTrees(parse(path, before).root, parse(path, after).root);
  return changes.map(({ old, edited }) => `${old.text} > ${edited.map(({ text }) => text).join(' ')}`);
}

test.each([
  ['a byte order mark and CRLF', '\ufefff("a", b);\r\n'],
  ['blank lines and indentation', '\n\nf(\n\t"a",\n\tb,\n);\n\n'],
  ['other quotes', "f('a', b);\n"],
  ['a comment', '// Why.\nf("a", /* so */ b);\n'],
  ['an import', 'import { f } from "f";\nf("a", b);\n'],
])('%s is no change', (_, after) => expect(listChanges('f("a", b);\n', after)).toEqual([]));

test.each([
  ['a new name is that name', 'x = a.old(1);', 'x = a.next(1);', ['old > next']],
  ['a new string is the whole string', "f('a b');", "f('a c');", ["'a b' > 'a c'"]],
  ['two places is two changes', 'f(a); g(b);', 'f(c); g(d);', ['a > c', 'b > d']],
  ['a wrapped value is that value', 'x = f(a);', 'x = await f(a);', ['f(a) > await f(a)']],
  ['a dropped argument is that argument', 'f(a, b);', 'f(a);', ['b > ']],
  ['a new argument is the list', 'f(a);', 'f(a, b);', ['(a) > (a, b)']],
  ['a dropped statement is that statement', 'f(); g(); h();', 'f(); h();', ['g(); > ']],
  ['a new statement goes with the next', 'f(); h();', 'f(); g(); h();', ['h(); > g(); h();']],
  [
    "a function's head and body is one for each",
    'function f() { g(a); }',
    'async function f() { g(b); }',
    ['function f() { g(a); } > async function f() { g(b); }', 'a > b'],
  ],
])('the change for %s', (_, before, after, changes) => expect(listChanges(before, after)).toEqual(changes));

test('Python is compared in the same way', () =>
  expect(listChanges('if a:\r\n\tf(b)\r\n', 'if a:\n    f(c)\n', 'a.py')).toEqual(['b > c']));

test('a node that holds a change is paired with what it has become', () => {
  const [before, after] = [parse('a.ts', 'f(a);'), parse('a.ts', 'f(b);')];
  expect(diffTrees(before.root, after.root).partners.get(before.root.named[0])).toBe(after.root.named[0]);
});

describe('the partner of a statement', () => {
  const [statement, stranger, twin] = parse('a.ts', 'save(cart, user); log(error); save(cart, owner);').root
    .named;

  test('is the one with most words in common', () =>
    expect(findPartner(statement, [stranger, twin])).toBe(twin));

  test('is none if no other is like it', () => expect(findPartner(statement, [stranger])).toBeUndefined());
});
