import { exportsOf, parseCode } from '../index';

describe('a file exports', () => {
  test.each([
    ['its declarations', 'export const a = 1, b = 2; export class C {} export type T = 1;', 'a b C T'],
    ['the names of a list as others see them', "export { a as b, type T }; export { c } from 'c';", 'b T c'],
    ['the names of a pattern', 'export const { a, b: c, d = 1, ...e } = given, [f] = list;', 'a c d e f'],
    ['a whole module by a name', "export * as all from 'a';", 'all'],
    ['what it declares as ambient', 'export declare const a: number;', 'a'],
    ['nothing that is private', 'const a = 1; function b() {}', ''],
    ['the members of `exports`', 'exports.a = 1; module.exports.b = 2; exports.a.c = 3;', 'a b'],
    ['the keys of `module.exports`', 'module.exports = { a, b: 1, c() {} };', 'a b c'],
    ['keys in quotes without them', 'module.exports = { "a": 1, \'b\': 2 };', 'a b'],
    ['no name for a spread', 'module.exports = { ...others, a };', 'a'],
    ['the same with a mark and CRLF', '\ufeffexport let a;\r\n\r\nexport let b;\r\n', 'a b'],
    ['what stands before a syntax error', 'export let a;\nexport = = ;', 'a'],
  ])('%s', (_, text, names) => expect(exportsOf(parseCode('a.ts', text)).join(' ')).toBe(names));

  test('in Python, all that it defines at the top', () => {
    const text =
      'import os\nA = 1\nB, C = 2, 3\nA.d = 4\n@cache\ndef run():\n    inner = 1\nclass Cart: pass\n';
    expect(exportsOf(parseCode('a.py', text))).toEqual(['A', 'B', 'C', 'run', 'Cart']);
  });
});
