import { apply, learn, tryRules } from '../../../../tools/testing/rules';
import { parseRule } from '../format';
import { isClosed, restsOnGuess } from '../trust';

const ruleOf = (before, after, ...lines) =>
  parseRule(['code: rule', `before: ${before}`, `after: ${after}`, 'examples: 2', ...lines].join('\n'));
const NO_EXPORT = ["TS2305 Module 'm' has no exported member 'getUser'."];
const RENAME = learn([
  [
    "import { §getUser } from 'm';\ngetUser(1);",
    "import { fetchUser } from 'm';\nfetchUser(1);",
    ...NO_EXPORT,
  ],
]);
const LIMIT = ruleOf('settings.max', 'limit', 'import: limit from limits');
const AWAIT = ruleOf('session()', 'await session()', 'async: true');

test.each([
  ['evaluates-differently', ruleOf('$A.name', '$A.first + $A.last'), 'jobs.pop().§name;'],
  ['evaluates-differently', ruleOf('$A.name', '$A.first + $A.last'), 'jobs[at++].§name;'],
  ['evaluates-differently', ruleOf('log($A, $B)', 'log($A)'), '§log(a, flush());'],
  ['evaluates-differently', ruleOf('swap($A, $B)', 'swap($B, $A)'), '§swap(next(), next(1));'],
  ['evaluates-differently', ruleOf('swap($A, $B)', 'swap($B, $A)'), '§swap(q.pop(), q.length);'],
  ['evaluates-differently', ruleOf('orElse($A, $B)', '$A ?? $B'), 'x = §orElse(q, next());'],
  ['evaluates-differently', ruleOf('pluck($A, $B)', '$A.map((item) => item[$B])'), '§pluck(q, next());'],
  ['drops-code', ruleOf('function () { $$$A }', '() => { $$$A }'), 'on(§function () { this.n++; });'],
  ['drops-code', ruleOf('init();', ''), 'if (q) §init();\ngo(q);'],
  ['no-room', ruleOf('toArray($A)', '[...$A]'), 'const a = b\n§toArray(q).forEach(go)'],
  ['name-clash', LIMIT, "import { other as limit } from 'limits';\nf(settings.§max);"],
  ['no-fit', ruleOf('$A', 'await $A', 'inside: anything else'), 'x = §load(1).id;'],
  ['unknown-callers', AWAIT, 'exports.g = function g() { return §session(); };'],
  ['unknown-callers', AWAIT, '(function init() { §session(); })();'],
  ['drops-code', ruleOf('return $A ** 2', 'const last = $A'), 'function f() { return §a ** 2; }'],
  ['name-clash', LIMIT, 'function f(limit) { return settings.§max; }'],
  ['name-clash', LIMIT, 'function f({ a: [limit] }) { return settings.§max; }'],
  ['name-clash', LIMIT, 'for (const limit of all) f(settings.§max);'],
  ['name-clash', LIMIT, 'f(settings.§max);\nfunction limit() {}'],
  ['name-clash', LIMIT, "import { limit } from 'p-limit';\nf(settings.§max);"],
  ['name-clash', ruleOf('isNaN($A)', 'Number.isNaN($A)'), 'try {} catch (Number) { §isNaN(a); }'],
  [
    'name-clash',
    ruleOf('$A.has($B)', '$A.some((item) => item === $B)'),
    'all.map((item) => list.§has(item));',
  ],
  ['name-clash', ruleOf('use($A)', 'const last = $A; use(last)'), '{ §use(a); f(last); }'],
  ['unknown-callers', AWAIT, 'all.filter((right) => §session().can(right));'],
  ['unknown-callers', AWAIT, 'export function locale() { return §session(); }'],
  ['unknown-callers', AWAIT, 'function locale() { return §session(); }\nf(`${locale()}`);'],
  ['unknown-callers', AWAIT, 'function locale() { return §session(); }\nexport { locale };'],
  ['unknown-callers', AWAIT, 'class A { locale() { return §session(); } }'],
  [
    'unknown-callers',
    ruleOf('() => $A.get()', 'async () => (await $A).get()'),
    'export const f = () => jar().§get();',
  ],
  ['public-name', ruleOf('old', 'fresh'), 'export const §old = 1;'],
])('%s: it abstains at %#', (doubt, rule, code) => {
  expect(tryRules([rule], code)).toMatchObject({ text: code.replace('§', ''), abstentions: [{ doubt }] });
});

test.each([
  [ruleOf('$A.name', '$A.first + $A.last'), 'row.jobs[0].§name;', 'row.jobs[0].first + row.jobs[0].last;'],
  [ruleOf('$A.cut($B)', '$A.split(/,/, $B)'), 'a.§cut(2);', 'a.split(/,/, 2);'],
  [
    ruleOf('$A.record($B)', '$A.record($A.string(), $B)'),
    'z.§record(z.date());',
    'z.record(z.string(), z.date());',
  ],
  [AWAIT, "test('a', () => { §session(); });", "test('a', async () => { await session(); });"],
  [
    AWAIT,
    'function f(): A { return §session(); }\nawait f();',
    'async function f(): Promise<A> { return await session(); }\nawait f();',
  ],
])('it edits where the meaning is safe: %#', (rule, code, expected) => {
  expect(apply([rule], code)).toBe(expected);
});

test('a Python expression does not lose the brackets that hold its lines together', () => {
  const rule = ruleOf('is_empty($A)', 'not $A', 'language: python');
  expect(tryRules([rule], 'r = §is_empty(a +\n  b)\n', [], 'b.py').edits).toEqual([]);
});

test('two sites do not both declare one name', () => {
  const text = apply([ruleOf('use($A)', 'const last = $A; use(last)')], '{\n  §use(a);\n  §use(b);\n}');
  expect(text.match(/const last/g)?.length ?? 0).toBeLessThan(2);
});

describe('a rename goes by symbol', () => {
  test.each([
    ['getUser(a.getUser);', 'fetchUser(a.getUser);'],
    ['function f({ getUser }) { getUser(); }', 'function f({ getUser }) { getUser(); }'],
    ['const all = { getUser };', 'const all = { getUser: fetchUser };'],
    ['export { getUser };', 'export { fetchUser as getUser };'],
    ['export { getUser as get };', 'export { fetchUser as get };'],
    ['let a: typeof getUser;', 'let a: typeof fetchUser;'],
  ])('in %s', (code, expected) => {
    expect(apply(RENAME, `import { §getUser } from 'm';\n${code}`, NO_EXPORT)).toBe(
      `import { fetchUser } from 'm';\n${expected}`,
    );
  });

  test.each([
    ["export { §getUser } from 'm';", "export { fetchUser as getUser } from 'm';"],
    ["import { §getUser as get } from 'm';\nget();", "import { fetchUser as get } from 'm';\nget();"],
    ["import { §getUser as fetchUser } from 'm';", "import { fetchUser } from 'm';"],
  ])('at %s', (code, expected) => expect(apply(RENAME, code, NO_EXPORT)).toBe(expected));

  test.each(['{ const fetchUser = () => getUser(); }', 'const fetchUser = 1;', 'fetchUser();'])(
    'and not beside %s',
    (code) => {
      const { abstentions } = tryRules(RENAME, `import { §getUser } from 'm';\n${code}`, NO_EXPORT);
      expect(abstentions).toMatchObject([{ doubt: 'name-clash' }]);
    },
  );

  test('and a key keeps its variable, whichever form taught it', () => {
    for (const example of [
      ['f({ §timeout: 1 });', 'f({ ms: 1 });'],
      ['f({ §timeout });', 'f({ ms: timeout });'],
    ])
      expect(apply(learn([example]), 'g({ §timeout }, { §timeout: 2 }); const { §timeout } = a;')).toBe(
        'g({ ms: timeout }, { ms: 2 }); const { ms: timeout } = a;',
      );
  });
});

describe('an import', () => {
  const rule = ruleOf('slug($A)', 'slug($A, 1)', 'import: slug from text');

  test.each([
    '"use client";\n',
    '#!/usr/bin/env node\n',
    '/// <reference path="./env.d.ts" />\n',
    '/**\n * @jest-environment jsdom\n */\n',
    '/** @jsxImportSource preact */\n',
    '// Copyright Example\r\n// All rights reserved.\r\n\r\n',
    '\ufeff// What this file is for.\n',
  ])('goes below %j', (header) => {
    expect(apply([rule], `${header}f(§slug(a));\n`).startsWith(`${header}import { slug } from`)).toBe(true);
  });

  test.each(['/** Makes a title. */\n', '// @ts-expect-error\n'])(
    'does not part %j from its statement',
    (comment) => {
      expect(apply([rule], `${comment}f(§slug(a));\n`)).toContain(`${comment}f(slug(a, 1));`);
    },
  );

  test.each([
    ["import { just } from '@acme/box';", "import { just, last } from '@acme/box';"],
    ["import { just } from '../lib/box';", "import { just, last } from '../lib/box';"],
    ["import 'x';", "import 'x';\nimport { last } from '@acme/box';"],
  ])('gets one path beside %s', (imports, expected) => {
    const rules = learn(
      ['../lib/box', '@acme/box'].map((path) => [
        `import { just } from '${path}';\na.§end();`,
        `import { just, last } from '${path}';\nlast(a);`,
      ]),
    );
    expect(apply(rules, `${imports}\nb.§end();`)).toBe(`${expected}\nlast(b);`);
  });

  test.each([
    ["import { §clip as cut } from 'utils';\n", "import { clip as cut } from 'text';\n"],
    ["export { §clip } from 'utils';\n", "export { clip } from 'text';\n"],
    ["import { sum, §clip } from 'utils';\n", "import { sum } from 'utils';\nimport { clip } from 'text';\n"],
    ["import { up } from 'text';\nimport { §clip } from 'utils';\n", "import { up, clip } from 'text';\n"],
  ])('follows a name that has moved: %j', (code, expected) => {
    const message = "TS2305 Module 'utils' has no exported member 'clip'.";
    const rules = learn([
      [
        "import { a, §clip } from 'utils';\n",
        "import { a } from 'utils';\nimport { clip } from 'text';\n",
        message,
      ],
    ]);
    expect(apply(rules, code, [message])).toBe(expected);
  });
});

describe("a component's script", () => {
  const wrap = (script, markup = '<b>é</b>') =>
    `<template>${markup}</template>\n<script setup lang="ts">\n${script}\n</script>\n`;

  test.each(['vue', 'svelte'])('teaches and takes rules in a .%s file', (extension) => {
    const rules = learn(
      [[wrap('load(§a);'), wrap("import { at } from 'm';\nload(at(a));")]].flatMap((example) => [
        example,
        example,
      ]),
      `a.${extension}`,
    );
    expect(apply(rules, wrap('load(§b);'), [], `b.${extension}`)).toBe(
      wrap("import { at } from 'm';\nload(at(b));"),
    );
  });

  test('keeps the name of a Svelte store', () => {
    const { abstentions } = tryRules(
      RENAME,
      wrap("import { §getUser } from 'm';\nf($getUser);"),
      NO_EXPORT,
      'b.svelte',
    );
    expect(abstentions).toMatchObject([{ doubt: 'public-name' }]);
  });

  test('keeps a name that the markup uses', () => {
    const { abstentions } = tryRules(
      RENAME,
      wrap("import { §getUser } from 'm';", '{{ getUser() }}'),
      NO_EXPORT,
      'b.vue',
    );
    expect(abstentions).toMatchObject([{ doubt: 'public-name' }]);
  });
});

describe('an edit follows the layout around it', () => {
  test('and keeps new brackets on one line', () => {
    const rule = ruleOf('$A.substr(0, $B)', '$A.slice(0, Math.max(0, $B))');
    expect(apply([rule], 'a.§substr(\n  0,\n  size\n);')).toBe('a.slice(\n  0,\n  Math.max(0, size)\n);');
  });

  const onOneLine = ['f(§{ a: 1, b: 2 });', 'f({ a: 1, b: 2, tags: [] });'];
  const onSeveral = ['f(§{\n  a: 1,\n  b: 2,\n});', 'f({\n  a: 1,\n  b: 2,\n  tags: [],\n});'];

  test.each([[onOneLine], [onSeveral]])('whichever the example had: %j', (example) => {
    const rules = learn([example, example]);
    expect(apply(rules, 'g(§{ c: 3, d: 4 });')).toBe('g({ c: 3, d: 4, tags: [] });');
    expect(apply(rules, 'g(§{\r\n\tc: 3,\r\n\td: 4,\r\n});')).toBe(
      'g({\r\n\tc: 3,\r\n\td: 4,\r\n\ttags: [],\r\n});',
    );
  });
});

test.each([
  [true, 'substr', 'slice'],
  [true, 'fetch($A, $B)', 'load($B, $A)'],
  [false, 'fetch($A)', 'retry(fetch($A))'],
  [true, '$A.json($B, $C)', '$A.status($C).json($B)'],
  [true, 'load($A, $B)', 'load({ key: $A, run: $B })'],
  [true, '$A.length', '$A.length > 0', 'message: Use `.length > 0`'],
  [true, "'$A' + $B", '`$A${$B}`'],
  [false, '$A.length', '$A.length > 0'],
  [false, 'charge($A)', "charge($A, 'EUR')"],
  [false, '$A', '$A !== null'],
  [false, '{ $$$A }', '{ $$$A, tags: [] }'],
  [false, 'save($A)', 'save($A, context)'],
  [false, 'save($A)', 'save($A, this.currency)'],
  [false, 'save($A)', 'save($A, type)'],
  [false, 'save($A)', 'save($A, `EUR`)'],
  [false, 'save($A)', 'save($A, /,/)'],
  [false, 'retry($A)', 'retry($A, 2)', 'message: Expected 2 arguments, but got 1.'],
  [false, 'open($A)', 'open($A ?? null)', "message: Type 'undefined' is not assignable to type 'null'."],
  [true, 'parseInt($A)', 'Number.parseInt($A)', 'message: Prefer `Number.parseInt()` over `parseInt()`.'],
  [false, 'save($A)', 'store($A)', 'also: user.isAdmin ==> true'],
  [false, '$A.concat($B)', '[...$A, ...$B]'],
])('closed is %s for %s ==> %s', (expected, ...rule) => {
  expect(isClosed(ruleOf(...rule))).toBe(expected);
});

test("a tool's guess at a name is no proof, and a path is", () => {
  expect(restsOnGuess(ruleOf('$1', '$2', "message: No '$1'. Did you mean '$2'?"))).toBe(true);
  expect(restsOnGuess(ruleOf("'$A'", "'$1'", "message: Did you mean '$1'?"))).toBe(false);
});
