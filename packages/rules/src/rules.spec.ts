import { apply, learn } from '../../../tools/testing/rules';
import { parseRule } from './format';
import { isRuleSite } from './site';

const LENGTH = [['if (§a.length) go();', 'if (a.length > 0) go();', 'len Use `.length > 0`']];
const TEMPLATE = [["f(§'a' + b + 'c');", 'f(`a${b}c`);']];
const SUBSTR = [['a.§substr(0, 5);', 'a.slice(0, 5);']];

const CASE = [['switch (a) {\n  §case 1:\n    b();\n}', 'switch (a) {\n  case 1: {\n    b();\n  }\n}']];
const ELSE = [['{ if (a) { return 1; } else §{ b(); } }', '{ if (a) { return 1; } b(); }']];

test.each([
  [
    'around any number of statements',
    CASE,
    'switch (x) {\n  §case y:\n    f();\n    g();\n}',
    'switch (x) {\n  case y: {\n    f();\n    g();\n  }\n}',
  ],
  [
    'with the statements that it moves out',
    ELSE,
    '{ if (x) { return; } else §{ f(); g(); } }',
    '{ if (x) { return; } f(); g(); }',
  ],
  [
    'not where one statement must stay one',
    ELSE,
    'while (y) if (x) { return; } else §{ f(); }',
    'while (y) if (x) { return; } else { f(); }',
  ],
  [
    'with no semicolon after a block',
    [['a.§forEach((b) => { c(b); })', 'for (const b of a) { c(b); }']],
    'x.§forEach((y) => { z(y); });',
    'for (const y of x) { z(y); }',
  ],
  [
    'only at the error',
    LENGTH,
    'if (§keys.length && isOperator(k)) f(b.length);',
    'if (keys.length > 0 && isOperator(k)) f(b.length);',
  ],
  [
    'not within a comparison that it has not seen',
    LENGTH,
    'if (§a.length !== 0) go();',
    'if (a.length !== 0) go();',
  ],
  ['to a list of any length', TEMPLATE, "g(§x + '/' + y.z + '/' + w);", 'g(`${x}/${y.z}/${w}`);'],
  ['with a sum that is added up first', TEMPLATE, "g(§x + y + 'px');", 'g(`${x + y}px`);'],
  ['not over a comment', TEMPLATE, "g(§'a' + /* why */ b);", "g('a' + /* why */ b);"],
  ['not into a template that its text would end', TEMPLATE, "g(§'`' + b);", "g('`' + b);"],
  [
    'with the layout and the comments of its holes',
    SUBSTR,
    'name /* the id */ .trim()\n  .§substr(0, 2);',
    'name /* the id */ .trim()\n  .slice(0, 2);',
  ],
  ['not to other numbers than a zero that it relied on', SUBSTR, 'a.§substr(2, 5);', 'a.substr(2, 5);'],
  [
    'not from one kind of value to another',
    [["s.§replaceAll(/x/g, '');", "s.replace(/x/g, '');"]],
    "s.§replaceAll('x', '');",
    "s.replaceAll('x', '');",
  ],
  [
    'with the brackets that it needs',
    [['f(§<T>a);', 'f(a as T);']],
    'const n = 1 + §<number>b;',
    'const n = 1 + (b as number);',
  ],
  [
    'with brackets around a hole',
    [['let a: §Array<B>;', 'let a: B[];']],
    'let c: §Array<D | E>;',
    'let c: (D | E)[];',
  ],
  [
    'within itself',
    [['if (a) §b();', 'if (a) { b(); }']],
    'if (x) §if (y) §z();',
    'if (x) { if (y) { z(); } }',
  ],
  [
    'in the style of the file',
    [
      ['if (a)\n  §b();\n', "if (a)\n  try {\n    b();\n  } finally {\n    done('x');\n  }\n"],
      ['§c();\n', "try {\n  c();\n} finally {\n  done('x');\n}\n"],
    ],
    '\ufeffimport "m";\r\nif (q) {\r\n\t§r();\r\n}\r\n',
    '\ufeffimport "m";\r\nif (q) {\r\n\ttry {\r\n\t\tr();\r\n\t} finally {\r\n\t\tdone("x");\r\n\t}\r\n}\r\n',
  ],
  [
    'a deleted line',
    [['a();\n§debugger;\nb();\n', 'a();\nb();\n']],
    'if (x) {\n  §debugger;\n  y();\n}\n',
    'if (x) {\n  y();\n}\n',
  ],
  [
    'nowhere when two rules disagree',
    [
      ['§var a = 1;', 'const a = 1;'],
      ['§var b = 2;', 'let b = 2;'],
    ],
    '§var c = 3;',
    'var c = 3;',
  ],
])('a rule carries over %s', (_, examples, target, expected) => {
  expect(apply(learn(examples), target, examples[0].slice(2, 3).concat('rule Wrong').slice(0, 1))).toBe(
    expected,
  );
});

test("the message's names are slots", () => {
  const rules = learn([
    [
      'a.§toLowercase();',
      'a.toLowerCase();',
      "TS2551 No 'toLowercase' on 'string'. Did you mean 'toLowerCase'?",
    ],
  ]);
  expect(apply(rules, 'list.§lenght;', ["TS2551 No 'lenght' on 'Item[]'. Did you mean 'length'?"])).toBe(
    'list.length;',
  );
});

test('a name that the message does not explain holds only for the name that it replaced', () => {
  const rules = learn([['a.§strip();', 'a.trim();', "TS2339 No 'strip' on 'string'."]]);
  expect(
    apply(rules, 'b.§strip(); b.§chop();', [
      "TS2339 No 'strip' on 'string'.",
      "TS2339 No 'chop' on 'string'.",
    ]),
  ).toBe('b.trim(); b.chop();');
});

test('it abstains where the fix needs new information', () => {
  const untyped = (name) => `TS7006 Parameter '${name}' implicitly has an 'any' type.`;
  const rules = learn([
    ['function f(§a, §b) {}', 'function f(a: string, b: string) {}', untyped('a'), untyped('b')],
  ]);
  expect(apply(rules, 'function g(§c, §a) {}', [untyped('c'), untyped('a')])).toBe('function g(c, a) {}');
});

test('two examples that differ alike give a more general rule', () => {
  const examples = [
    ['§first(a);', 'first(a, context);'],
    ['§second(b);', 'second(b, context);'],
  ];
  const at = (some) =>
    apply(learn(some.map(([before, after]) => [before.replace(/§(\w+\()/, '$1§'), after])), 'third(§c);');
  expect([at(examples.slice(1)), at(examples)]).toEqual(['third(c);', 'third(c, context);']);
});

test('an import and its uses are one rule', () => {
  const message = "TS2305 Module 'm' has no exported member 'older'.";
  const rules = learn([
    ["import { §older } from 'm';\nolder(1);\n", "import { newer } from 'm';\nnewer(1);\n", message],
  ]);
  expect(apply(rules, "import { x, §older } from 'm';\nconst y = [older, x.older];\n", [message])).toBe(
    "import { x, newer } from 'm';\nconst y = [newer, x.older];\n",
  );
});

test('a rule brings the import that it needs, and drops one that is left unused', () => {
  const rules = learn([
    ["import { old } from 'legacy';\n§old(a);\n", "import { fresh } from '../lib/fresh';\nfresh(a);\n"],
  ]);
  expect(apply(rules, 'import { old, x } from "legacy"\n§old(x)\n', undefined, 'two/deep/b.ts')).toBe(
    'import { x } from "legacy"\nimport { fresh } from "../../lib/fresh"\nfresh(x)\n',
  );
});

test('a missing import is a rule by itself, in Python too', () => {
  const message = 'F821 Undefined name `join`';
  const rules = learn([['§join(a)\n', 'from os.path import join\njoin(a)\n', message]], 'a.py');
  expect(apply(rules, '"""Doc."""\nimport re\n\n§join(b)\n§join(c)\n', [message], 'b.py')).toBe(
    '"""Doc."""\nimport re\nfrom os.path import join\n\njoin(b)\njoin(c)\n',
  );
});

test('an await makes its function async', () => {
  const rules = learn([['function f() {\n  §save(a);\n}', 'async function f() {\n  await save(a);\n}']]);
  expect(apply(rules, 'const g = () => {\n  §db.load();\n  §put(1);\n};')).toBe(
    'const g = async () => {\n  await db.load();\n  await put(1);\n};',
  );
});

test('a declaration changes with its call', () => {
  const rules = learn([['function log(a) {}\n§log(1);\n', 'function log(a, level) {}\nlog(1, INFO);\n']]);
  expect(apply(rules, 'function log(b) { print(b); }\n§log(2);\n')).toBe(
    'function log(b, level) { print(b); }\nlog(2, INFO);\n',
  );
});

test("a person's rule needs only its error and two patterns, and can list code to leave alone", () => {
  const rule = parseRule('code: rule\nbefore: $A.size()\nafter: $A.length\nnot: set.size()');
  expect(apply([rule], 'f(list.§size(), set.§size());')).toBe('f(list.length, set.size());');
  expect(parseRule('code: rule\nbefor: x')).toBe('"befor: x" is no line of a rule');
});

test('a new argument that happens to equal an old one is not taken for a copy', () => {
  const rules = learn([['§z.record(z.string());', 'z.record(z.string(), z.string());']]);
  expect(apply(rules, '§z.record(z.string()); §z.record(z.number());')).toBe(
    'z.record(z.string(), z.string()); z.record(z.number());',
  );
});

test('a message that starts with "Expected" is no failed assertion', () => {
  const suits = (message) => isRuleSite({ line: 1, message });
  expect(
    ['Expected 2 arguments, but got 1.', 'expect(received).toBe(expected)', 'expected 1 to be 2'].map(suits),
  ).toEqual([true, false, false]);
});

test('a modifier is added to methods of several lines', () => {
  const rules = learn([
    ['class A {\n  §run() {\n    go();\n  }\n}', 'class A {\n  override run() {\n    go();\n  }\n}'],
  ]);
  expect(apply(rules, 'class B {\n  protected §stop(\n    a,\n  ): void {}\n}')).toContain(
    'protected override stop(\n',
  );
});

test('an edit to a condition keeps the edit to its branches', () => {
  const rules = learn([
    ['if (§a !== b) {\n  one();\n} else {\n  two(1);\n}', 'if (a === b) {\n  two(1);\n} else {\n  one();\n}'],
  ]);
  expect(apply(rules, 'x = §c !== d ? 1 : 2;')).toBe('x = c !== d ? 1 : 2;');
});

test('a local name is renamed within its scope alone', () => {
  const message = 'name `err` should be `error`';
  const rules = learn([
    ['try {} catch (§err) { log(err); }', 'try {} catch (error) { log(error); }', message],
  ]);
  expect(apply(rules, 'try {} catch (§err) { f(err, (err) => err); } g(err);', [message])).toBe(
    'try {} catch (error) { f(error, (err) => err); } g(err);',
  );
});

test('a message that spells out the new code still gives a general rule', () => {
  const rules = learn([['f(§!!a);', 'f(Boolean(a));', 'coercion Use `Boolean(a)` instead']]);
  expect(apply(rules, 'g(§!!b.c);', ['coercion Use `Boolean(b.c)` instead'])).toBe('g(Boolean(b.c));');
});

test('a rule from one operator is not applied to another', () => {
  const rules = learn([
    ["if (§typeof a === 'undefined') f();", 'if (a === undefined) f();', 'undef Use `undefined`'],
  ]);
  const other = "if (§typeof b !== 'undefined') g();";
  expect(apply(rules, other, ['undef Use `undefined`'])).toBe(other.replace('§', ''));
});

test('an object that is the body of an arrow gets its brackets', () => {
  const rules = learn([['x = §Object.assign({}, a);', 'x = { ...a };']]);
  expect(apply(rules, 'f((m) => §Object.assign({}, m));')).toMatch(/=> \(\{ \.\.\.m ?\}\)\)/);
});

test.each([
  [
    'for (let i = 0; i < $A.length; i++) $B',
    'for (const one of $A) $B',
    '§for (let i = 0; i < a.length; i++) f(a[i]);',
  ],
  ['$A.forEach(($B) => $C)', 'for (const $B of $A) $C', '§a.forEach((b) => { if (b) return; f(b); });'],
])('%s is left alone where its body needs what the rule drops', (before, after, code) => {
  const rules = [parseRule(`code: rule\nbefore: ${before}\nafter: ${after}`)];
  expect(apply(rules, code)).toBe(code.replace('§', ''));
  expect(apply(rules, code.replace(/a\[i\]|return/, 'g'))).toContain(' of a)');
});

test("a rule does not copy a scrubbed message's placeholder into the code", () => {
  const rules = learn([["f(§'old');", "f('new');", "rule Use 'new' for 'old'"]]);
  expect(apply(rules, "f(§'a');", ["rule Use 'b' for 'a'"])).toBe("f('b');");
  expect(apply(rules, "f(§'a');", ["rule Use '[REDACTED]' for 'a'"])).toBe("f('a');");
});
