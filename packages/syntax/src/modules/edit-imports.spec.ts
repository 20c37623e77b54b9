import { addImport, dropImport, parseCode, splice } from '../index';

/** `«…»` is what the edit adds or takes out. */
const withMarked = (marked) => marked.replace(/[«»]/g, '');
const withoutMarked = (marked) => marked.replace(/«[^»]*»/g, '');

function edit(path, text, plan) {
  const source = parseCode(path, text);
  const rewrite = plan(source);
  return rewrite ? splice(source, [rewrite]).text : text;
}

function expectAdded(marked, { path = 'a.ts', ...wanted } = {}) {
  const plan = (source) => addImport(source, { from: 'm', local: 'x', imported: 'x', ...wanted });
  expect(edit(path, withoutMarked(marked), plan)).toBe(withMarked(marked));
}

function expectDropped(marked, path = 'a.ts') {
  expect(edit(path, withMarked(marked), (source) => dropImport(source, 'x'))).toBe(withoutMarked(marked));
}

describe('an import is added', () => {
  test.each([
    ['to an empty file', "«import { x } from 'm'\n»"],
    ['behind a byte order mark', "\ufeff«import { x } from 'm';\n»run();\n"],
    ['with CRLF', "import a from 'a';«\r\nimport { x } from 'm';»\r\n\r\nrun();\r\n"],
    ["with the file's quotes and no semicolon", 'import a from "a"«\nimport { x } from "m"»\n'],
    ['with the quotes of an import for its effect', 'import "a";«\nimport { x } from "m";»\n'],
    ['to a file with no last line break', "import a from 'a';«\nimport { x } from 'm';»"],
    ['past the comment after an import', "import a from 'a'; // why«\nimport { x } from 'm';»\n"],
    ['below a shebang and a directive', "#!/bin/node\n'use client';«\nimport { x } from 'm';»\nrun();\n"],
    ['below a licence', "/** Copyright us. */\n«import { x } from 'm';\n»run();\n"],
    [
      "above a function's own comment",
      "«import { x } from 'm';\n»/** Runs. */\nfunction run() { go(); }\nrun();",
    ],
    ['to the names of its module', "import { a«, x» } from 'm';\n"],
    ['to a list with a name on each line', "import {\r\n\ta«,\r\n\tx»,\r\n} from 'm';\r\n"],
    ['apart from an import of types', "import type { T } from 'm';«\nimport { x } from 'm';»\n"],
    ['by require to CommonJS', "const a = require('a');«\nconst { x } = require('m');»\n"],
    [
      'as an import to a module with a mark',
      "\ufeffimport a from 'a';«\nimport { x } from 'm';»\nlog(a.exports);\n",
    ],
    ['not at all if the name is there', "import { x } from 'other';\n"],
  ])('%s', (_, marked) => expectAdded(marked));

  test.each([
    ['under another name', "import { a«, b as x» } from 'm';", { imported: 'b' }],
    ['as a default', "«import x from 'm';\n»run();", { imported: 'default' }],
    ['as a whole module', "«import * as x from 'm';\n»run();", { imported: '*' }],
    ['as a type among values', "import { a«, type x» } from 'm';", { isType: true }],
    ['as a type among types', "import type { T«, x» } from 'm';", { isType: true }],
    [
      'within a script',
      "<script>\n  import a from 'a';«\n  import { x } from 'm';»\n</script>",
      { path: 'a.vue' },
    ],
    [
      'as an import to an indented script',
      "<script>\n  import a from 'a';«\n  import { x } from 'm';»\n  log(a.exports);\n</script>",
      { path: 'a.svelte' },
    ],
    ['below a docstring', '"""Ours."""«\r\nfrom m import x»\r\nrun()\r\n', { path: 'a.py' }],
    ['below a raw docstring', 'r"""Ours."""«\nfrom m import x»\nrun()\n', { path: 'a.py' }],
    [
      'below the future',
      'from __future__ import annotations«\nimport m as x»\n',
      { path: 'a.py', imported: '*' },
    ],
  ])('%s', (_, marked, wanted) => expectAdded(marked, wanted));
});

describe('an import is dropped', () => {
  test.each([
    ['with its line', "import a from 'a';\r\n«import x from 'm'; // why\r\n»run();\r\n"],
    ['with the blank line below its paragraph', "«import x from 'm';\n\n»run();\n"],
    ['and leaves a byte order mark', "\ufeff«import x from 'm';\r\n\r\n»run();\r\n"],
    ['with the comment that silences a tool for it', "«// @ts-ignore\nimport x from 'm';\n»run();\n"],
    ['with the spaces after it', "«import x from 'm';  \n»run();\n"],
    ['from the start of a list', "import { «x, »a } from 'm';"],
    ['from the end of a list', "import { a«, b as x» } from 'm';"],
    ['with its own line of a list', "import {\r\n  a,«\r\n  x, // why»\r\n} from 'm';"],
    ['with its braces', "import a«, { x }» from 'm';"],
    ['from a pattern', "const { a«, x» } = require('m');"],
    ['from a pattern that renames it', "const { a«, b: x» } = require('m');"],
    ['not while the name is used', "import x from 'm';\nx();\n"],
    ['not while it is used, whatever its module is called', "import x from './xx/box';\nx();\n"],
    ['not with a declaration that does more', "const x = require('m'), port = 80;\n"],
    ['not with the function that holds it', "function load() {\n  const x = require('m');\n  return x;\n}\n"],
  ])('%s', (_, marked) => expectDropped(marked));

  test('from a list in Python', () => expectDropped('from m import a«, x»\n', 'a.py'));
});
