import { dropUnusedImports, followImportHabits, parseCode } from '../index';

/** `«old¦new»` is the edit, and `‹old|new›` what is expected to follow. */
function expectTidied(marked, path = 'a.ts', files = []) {
  const takeSide = (edit, tidying) =>
    marked
      .replace(/«([^»]*)»/g, (_, sides) => sides.split('¦')[edit])
      .replace(/‹([^›]*)›/g, (_, sides) => sides.split('|')[tidying]);
  const before = parseCode(path, takeSide(0, 0));
  const dropped = dropUnusedImports(before, parseCode(path, takeSide(1, 0)));
  expect(followImportHabits(before, dropped, (file) => files.includes(file)).text).toBe(takeSide(1, 1));
}

describe('an import that an edit has left with no use', () => {
  test.each([
    ['with its statement', "import { a } from 'a';\n‹import { b } from 'b'; // For b.\n|›\nrun(a, «b¦1»);\n"],
    ['with its paragraph', "‹import { b } from 'b';\n\n|›run(«b¦1»);\n"],
    ['from a list', "import { a‹, b, c as d|› } from 'a';\nrun(a, «b, d¦1»);\n"],
    ['from a list of lines', "import {\n  a,\n‹  b,\n|›  c,\n} from 'a';\nrun(a, c, «b¦1»);\n"],
    ['with its braces', "import a‹, { b }|› from 'a';\nrun(a, «b¦1»);\n"],
    ['as the default', "import ‹a, |›{ b } from 'a';\nrun(b, «a¦1»);\n"],
    ['as a namespace', "‹import * as a from 'a';\n|›run(«a.b¦1»);\n"],
    ['as a type', "‹import type { A } from 'a';\n|›let a: «A¦string»;\n"],
    ['from a require', "const { a‹, b|› } = require('a');\nrun(a, «b¦1»);\n"],
    [
      'though a comment, a string and a key have its name',
      "‹import { b } from 'b';\n|›// b\nrun('b', a.b, «b¦1»);\n",
    ],
    ['with CRLF and a BOM', "\ufeff‹import { b } from 'b';\r\n\r\n|›run(«b¦1»);\r\n"],
  ])('goes %s', (_, marked) => expectTidied(marked));

  test('goes from Python', () =>
    expectTidied('‹import os\n|›from a import b‹, c as d|›\n\nrun(b, «d, os.sep¦1»)\n', 'a.py'));

  test.each([
    ['it had none before', 'a.ts', "import { b } from 'b';\nrun(«1¦2»);\n"],
    ['it is exported', 'a.ts', "import { b } from 'b';\nexport { b };\nrun(«b¦1»);\n"],
    ['a shorthand has it', 'a.ts', "import { b } from 'b';\nrun({ b }, «b¦1»);\n"],
    [
      'JSDoc has it as a type',
      'a.js',
      "import { B } from 'b';\n/** @type {B} */\nlet b = «new B()¦make()»;\n",
    ],
    ['JSX may need it', 'a.tsx', "import React from 'react';\nrun(<p />, «React.memo¦1»);\n"],
    ['its statement declares more', 'a.js', "const b = require('b'), c = 1;\nrun(c, «b¦1»);\n"],
    [
      'a template has it',
      'a.vue',
      "<script setup>\nimport PriceTag from './t';\nrun(«PriceTag¦1»);\n</script>\n<template><price-tag /></template>",
    ],
    ['`__all__` has it', 'a.py', "from a import b\n__all__ = ['b']\nrun(«b¦1»)\n"],
    ['it is in the index of a package', '__init__.py', 'from a import b\nrun(«b¦1»)\n'],
  ])('stays if %s', (_, path, marked) => expectTidied(marked, path));
});

describe('an added import', () => {
  test.each([
    [
      'quotes, semicolon and spaces',
      'import {a} from "a"\n«¦‹import { b } from \'b\';|import {b} from "b"›\n»run(a)\n',
    ],
    ['statement for its module', "import { a«¦‹|, b›» } from 'a';\n«¦‹import { b } from 'a';\n|›»run(a);\n"],
    ['order of names', "import { «a, c¦‹a, c, b|a, b, c›» } from 'a';\nrun(a, c);\n"],
    [
      'order of modules',
      "import a from 'a';\n«¦‹|import b from 'b';\n›»import c from 'c';\n«¦‹import b from 'b';\n|›»\nrun(a, c);\n",
    ],
    [
      'groups',
      "import z from 'z';\nimport a from 'a';\n«¦‹|import b from 'b';\n›»\nimport c from './c';\n«¦‹import b from 'b';\n|›»\nrun(a, c, z);\n",
    ],
    [
      'place for types',
      "import a from 'a';\n«¦‹|import b from './b';\n›»import type C from 'c';\n«¦‹import b from './b';\n|›»run<C>(a);\n",
    ],
  ])("takes the file's %s", (_, marked) => expectTidied(marked));

  test("takes the file's extension, if it names a file of source", () =>
    expectTidied(
      "import a from './a.js';\n«¦import b from './b‹|.js›';\nimport c from './c';\n»run(a);\n",
      'a.ts',
      ['./b.ts'],
    ));

  test.each([
    [
      'an import for its effect',
      "import a from 'a';\nimport c from 'c';\nimport 'setup';\n«¦import b from 'b';\n»run(a, c);\n",
    ],
    ['a mock', "import a from 'a';\nimport c from 'c';\nmock();\n«¦import b from 'b';\n»run(a, c);\n"],
    [
      'modules that have no order',
      "import c from './c';\nimport d from 'd';\nimport a from './a';\n«¦import b from 'b';\n»run(a, c, d);\n",
    ],
  ])('does not move past %s', (_, marked) => expectTidied(marked));
});
