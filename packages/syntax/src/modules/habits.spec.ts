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
    [
      'with `@ts-ignore`',
      "‹// @ts-ignore: no types\nimport { b } from 'b';\n|›import a from 'a';\nrun(a, «b¦1»);\n",
    ],
    [
      'with all its directives, and no other comment',
      "// Licence\n‹/* eslint-disable-next-line x */\n// @ts-expect-error\n// It has no types.\nimport b from 'b';\n|›run(«b¦1»);\n",
    ],
    [
      'without a directive for the file',
      "/* eslint-disable x */\n/* istanbul ignore file */\n‹import b from 'b';\n|›run(«b¦1»);\n",
    ],
    [
      "without another's directive",
      "// @ts-ignore\nimport a from 'a';\n‹import b from 'b';\n|›run(a, «b¦1»);\n",
    ],
    [
      'though disused code has its name',
      "‹import b from 'b';\n|›// if (a) { b.c; }\n/* { b } */\nrun(«b¦1»);\n",
    ],
    ['though a parameter has its name', "‹import b from 'b';\n|›run((b: number) => b, «b¦1»);\n"],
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
    ['`@see` has it', 'a.ts', "import B from 'b';\n/** @see B */\nrun(«B¦1»);\n"],
    ['`@throws` has it', 'a.ts', "import B from 'b';\n/**\n * @throws B when empty\n */\nrun(«B¦1»);\n"],
    ['a link has it', 'a.ts', "import B from 'b';\n/** Like {@link B.c}. */\nrun(«B¦1»);\n"],
    ['a nested type has it', 'a.js', "import B from 'b';\n/** @type {{ a: {}, b: B }} */\nlet b = «B¦1»;\n"],
    ['it is the type of its namesake', 'a.ts', "import B from 'b';\nrun((B: B) => 1, «B¦1»);\n"],
    ["it holds its namesake's type", 'a.ts', "import * as b from 'b';\nrun((b: b.C) => 1, «b¦1»);\n"],
    ['only a type hides it', 'a.ts', "import B from 'b';\nrun(<B>(a: B) => B, «B¦1»);\n"],
    ['a parameter may ask for it as a fixture', 'a.py', 'from a import b\nrun(«b¦1»)\ndef test(b): pass\n'],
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

  const TYPES = "import type { A } from 'a';\n";

  test.each([
    ['is marked as one', `${TYPES}«¦import ‹{ type B }|type { B }› from 'b';\n»let a: A;\n`],
    [
      'is only used as one',
      "import type { A«¦‹|, B›» } from 'a';\n«¦‹import { B } from 'a';\n|›»let a: A«¦<B>»;\n",
    ],
    [
      'stands beside a value',
      `${TYPES}import { b«¦‹, type B|›» } from 'b';\n«¦‹|import type { B } from 'b';\n›»b<A>();\n`,
    ],
  ])("takes the file's `import type` if it %s", (_, marked) => expectTidied(marked));

  test.each([
    ['it is a value too', `${TYPES}«¦import { B } from 'b';\nlet b: B = new B();\n»`],
    ['it is extended', `${TYPES}«¦import { B } from 'b';\nclass C extends B {}\n»`],
    ['a decorator may need it', `${TYPES}«¦import { B } from 'b';\n@d class C { constructor(b: B) {} }\n»`],
    ['the file has no such habit', "import a from 'a';\n«¦import { type B } from 'b';\n»run(a);\n"],
    ['the file has both habits', `${TYPES}import { type C } from 'c';\n«¦import { type D } from 'd';\n»`],
  ])('gets no `import type` if %s', (_, marked) => expectTidied(marked));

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
