import { importsOf, parseCode } from '../index';

describe('a file imports', () => {
  const describeImports = (path, text) =>
    importsOf(parseCode(path, text)).map(({ from, bindings }) =>
      [from, ...bindings.map(({ imported, local }) => `${imported}>${local}`)].join(' '),
    );

  test.each([
    ['a default and names', "import a, { b, c as d, type T } from 'm';", ['m default>a b>b c>d T>T']],
    ['a whole module, in double quotes', 'import * as a from "m"', ['m *>a']],
    ['a module for its effect', "import 'm';", ['m']],
    ['with attributes', "import a from 'm' with { type: 'json' };", ['m default>a']],
    ['what it exports again', "export * from 'm'; export const a = 'n';", ['m']],
    ["by TypeScript's require", "import a = require('m');", ['m *>a']],
    ['by require', "const a = require('m'), b = require('n').c;", ['m *>a', 'n c>b']],
    ['by a pattern', "const { a, b: c } = await import('m');", ['m a>a b>c']],
    ['by a pattern with a default', "const { a = 1, b: c = 2 } = require('m');", ['m a>a b>c']],
    ['by a URL', "new URL('./a.wasm', import.meta.url);", ['./a.wasm']],
    ['by a plain template', 'import(`m`);', ['m']],
    ['nothing by a computed name', 'import(`./${name}`); require(name);', []],
    ['nothing in comments or strings', "// import 'm';\nlog(\"require('n')\");", []],
    [
      'with a mark, CRLF and comments',
      "\ufeffimport {\r\n  a, // one\r\n\r\n  b,\r\n} from 'm';\r\n",
      ['m a>a b>b'],
    ],
  ])('%s', (_, text, found) => expect(describeImports('a.ts', text)).toEqual(found));

  test.each([
    ['modules', 'import os.path, json as j\n', ['os.path *>os', 'json *>j']],
    ['names in brackets', 'from ..m import (\r\n    a,  # one\r\n    b as c,\r\n)\r\n', ['..m a>a b>c']],
    ['names on a continued line', 'from m import a, \\\n    b\n', ['m a>a b>b']],
  ])('in Python, %s', (_, text, found) => expect(describeImports('a.py', text)).toEqual(found));

  test("in a component's script", () =>
    expect(describeImports('a.vue', "<p>import 'n'</p><script>import a from 'm'</script>")).toEqual([
      'm default>a',
    ]));
});
