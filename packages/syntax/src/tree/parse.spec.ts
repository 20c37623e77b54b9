import { codeFamilyOf, extractScripts, familyOf, markupOf, parse, parseCode } from '../index';

describe('a file is parsed by its extension:', () => {
  test.each([
    ['a.ts', 'const size = <number>given;'],
    ['a.mts', 'export type Id = string;'],
    ['a.cts', "import fs = require('fs');"],
    ['a.tsx', 'const view = <List<Item> items={items} />;'],
    ['a.jsx', 'const view = <p>Hi</p>;'],
    ['a.cjs', '#!/usr/bin/env node\nexports.one = 1;'],
    ['a.py', 'def main():\n    pass\n'],
    ['a.pyi', 'def main() -> None: ...\n'],
  ])('%s', (path, text) => expect(parse(path, text).countErrors()).toBe(0));
});

test.each(['a.json', 'a.vue', 'a.ts.snap', 'Makefile'])('%s has no tree', (path) =>
  expect(parse(path, '{}')).toBeUndefined(),
);

test('a file of more than a megabyte has no tree', () =>
  expect(parse('a.ts', ' '.repeat(2 ** 20 + 1))).toBeUndefined());

test.each([
  ['a.tsx', 'javascript'],
  ['a.py', 'python'],
  ['a.go', undefined],
])('the family of %s is %s', (path, family) => expect(familyOf(path)).toBe(family));

describe('no error is counted in', () => {
  test.each([
    ['an empty file', 'a.ts', ''],
    ['blank lines', 'a.ts', '\n\r\n  \n'],
    ['a byte order mark alone', 'a.ts', '\ufeff'],
    ['a comment alone', 'a.ts', '// Nothing.\n'],
    ['TypeScript with a mark and CRLF', 'a.ts', '\ufeffrun();\r\n\r\nstop();\r\n'],
    ['Python with a mark, CRLF and tabs', 'a.py', '\ufeffif ready:\r\n\r\n\trun()\r\n'],
    ['empty strings', 'a.ts', 'run("", ``);'],
  ])('%s', (_, path, text) => expect(parse(path, text).countErrors()).toBe(0));
});

describe('an error is counted for', () => {
  test.each([
    ['a stray token', 'const = 1;'],
    ['a missing brace', 'function run() {'],
    ['the marks of a merge', '<<<<<<< HEAD\nrun();\n=======\nstop();\n>>>>>>> main\n'],
  ])('%s', (_, text) => expect(parse('a.ts', text).countErrors()).toBeGreaterThan(0));
});

describe('a component', () => {
  const VUE = '<template>é🙂 {{ total }}</template>\r\n<script setup lang="ts">\r\nrun();\r\n</script>\r\n';
  const listCalls = (text) =>
    parseCode('a.vue', text)
      .root.findAll('call_expression')
      .map((call) => call.text);

  test('is JavaScript', () => expect(codeFamilyOf('a.svelte')).toBe('javascript'));

  test('has its script at the offsets of the whole file', () => expect(listCalls(VUE)).toEqual(['run()']));

  test('has its script at the lines of the whole file', () =>
    expect(parseCode('a.vue', VUE).root.named[0].line).toBe(3));

  test('may have two scripts', () =>
    expect(listCalls('<script>one();</script><script setup>two();</script>')).toEqual(['one()', 'two()']));

  test('may have no script', () => expect(listCalls('<p>run()</p>')).toEqual([]));

  test('has no script within a comment', () =>
    expect(listCalls('<!-- <script>old();</script> -->')).toEqual([]));

  test("may have a > in its script's tag", () =>
    expect(listCalls('<script generic="T extends Set<Id>">run();</script>')).toEqual(['run()']));

  test('does not take a tag whose name starts with script for one', () =>
    expect(listCalls('<script-view>no()</script-view>\n<script>run();</script>')).toEqual(['run()']));

  test.each(['lang="tsx"', "lang='jsx'", 'lang=tsx'])('with %s may hold JSX', (attribute) =>
    expect(extractScripts(`<script ${attribute}></script>`).extension).toBe('.tsx'),
  );

  test('has all but its scripts as markup', () =>
    expect(markupOf(parseCode('a.vue', '<p/><script>run();</script><i/>'))).toBe('<p/><i/>'));
});

test('a plain file has no markup', () => expect(markupOf(parseCode('a.tsx', '<p/>'))).toBe(''));
