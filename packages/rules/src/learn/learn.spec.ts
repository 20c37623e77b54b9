import { apply, learn, tryRules } from '../../../../tools/testing/rules';
import { parseRule } from '../format';
import { readStatements } from './stated';
import { testOnLines } from './test-on-lines';

const NO_EXPORT = "TS2305 Module 'm' has no exported member 'apart'.";
const NO_MEMBER = (type) => `TS2339 Property 'visible' does not exist on type '${type}'.`;

describe('examples that disagree refute each other', () => {
  test('whatever the roles of their holes', () => {
    const rules = learn([
      ['§cached(() => 1);', "cached('one', () => 1);"],
      ['§cached(() => 2);', "cached('one', () => 2);"],
      ['§cached(load);', "cached('two', load);"],
    ]);
    expect(rules).toEqual([]);
  });

  test('also a rule of one example', () => {
    const rules = learn([
      ['x = { §visible: !shown };', 'x = { hidden: !shown };', NO_MEMBER('Panel')],
      ['f(panel.§visible);', 'f(!panel.hidden);', NO_MEMBER('Panel')],
    ]);
    expect(apply(rules, 'x = { §visible: true };', [NO_MEMBER('Panel')])).toBe('x = { visible: true };');
  });

  test('also where they were learned apart', () => {
    const rules = [
      ...learn([['§wait(1);', 'wait(1, seconds());']]).map((rule) => ({ ...rule, examples: 2 })),
      ...learn([['§wait(a);', 'wait(a, minutes());']]),
    ];
    expect(tryRules(rules, '§wait(2);').abstentions).toMatchObject([{ doubt: 'rules-disagree' }]);
  });

  test('unless their types differ', () => {
    const typeAt = ({ text }) => ({ a: 'null | object', b: 'object | undefined', c: 'string' })[text[0]];
    const examples = [
      ['if (§a1) go();', 'if (a1 !== null) go();'],
      ['if (§a2) go();', 'if (a2 !== null) go();'],
      ['if (§b1) go();', 'if (b1 !== undefined) go();'],
      ['if (§b2) go();', 'if (b2 !== undefined) go();'],
    ];
    const target = 'if (§a) go(); if (§b) go(); if (§c) go(); if (§d) go();';
    expect(learn(examples)).toEqual([]);
    expect(apply(learn(examples, 'a.ts', { typeAt }), target, [], 'b.ts', { typeAt })).toBe(
      'if (a !== null) go(); if (b !== undefined) go(); if (c) go(); if (d) go();',
    );
  });
});

describe('a rule reproduces the whole file', () => {
  const renamed = [
    "import { §apart } from 'm';\nexport type T = typeof apart;",
    "import { between } from 'm';\nexport type T = typeof between;",
    NO_EXPORT,
  ];

  test.each([
    [
      'swapped arguments',
      "import { §apart } from 'm';\napart(a, b);",
      "import { between } from 'm';\nbetween(b, a);",
    ],
    [
      'swapped arguments of an alias',
      "import { §apart as f } from 'm';\nf(a, b);",
      "import { between as f } from 'm';\nf(b, a);",
    ],
    [
      'an import for its effect',
      "import { §apart } from 'm';",
      "import 'polyfill';\nimport { between } from 'm';",
    ],
  ])('so %s refute the rename that another file has taught', (_, before, after) => {
    expect(learn([renamed])).not.toEqual([]);
    expect(learn([renamed, [before, after, NO_EXPORT]])).toEqual([]);
  });

  test('whatever became of its comments and layout', () => {
    const rules = learn([['f(a.§substr(1));\ng(1,2)', '// Newer.\nf(\n  a.slice(1),\n);\ng(1, 2);']]);
    expect(apply(rules, 'b.§substr(2);')).toBe('b.slice(2);');
  });

  test('or it keeps both statements that one became', () => {
    const example = [
      'function f(a) {\n  return §a.pop() ** 2;\n}',
      'function f(a) {\n  const last = a.pop();\n  return last * last;\n}',
    ];
    const result = apply(learn([example, example]), 'function g(b) {\n  return §b.pop() ** 2;\n}');
    expect(result).toMatch(/return (b.pop\(\) \*\* 2|last \* last)/);
  });
});

test.each([
  ['a parameter', 'function f(user) { §save(1); }', 'function f(user) { save(1, user); }'],
  ['a constant of its file', 'const user = 1;\n§save(1);', 'const user = 1;\nsave(1, user);'],
])('no rule carries %s to other files', (_, before, after) => {
  expect(
    learn([
      [before, after],
      [before, after],
    ]),
  ).toEqual([]);
});

test('one example is too few for a new string', () => {
  const example = ['§charge(a);', "charge(a, 'EUR');"];
  expect(tryRules(learn([example]), '§charge(b);').abstentions).toMatchObject([{ doubt: 'one-example' }]);
  expect(apply(learn([example, example]), '§charge(b);')).toBe("charge(b, 'EUR');");
});

test("a member is renamed only for the example's type", () => {
  const rules = learn([['a.§visible;', 'a.shown;', NO_MEMBER('Panel')]]);
  expect(apply(rules, 'b.§visible; c.§visible;', [NO_MEMBER('Panel'), NO_MEMBER('Layer')])).toBe(
    'b.shown; c.visible;',
  );
});

test('a function that is gone is renamed whatever its arguments', () => {
  const message = 'TypeError spy.toThrowError is not a function';
  const rules = learn([['spy.§toThrowError();', 'spy.toThrow();', message]]);
  expect(apply(rules, 'spy.§toThrowError(/a/);', [message])).toBe('spy.toThrow(/a/);');
});

test('an answer that the message gives holds for any path', () => {
  const message = (path) => `TS2835 Relative paths need extensions. Did you mean '${path}'?`;
  const rules = learn([["import a from §'./a';", "import a from './a.js';", message('./a.js')]]);
  expect(apply(rules, 'export * from §"../db";', [message('../db.mjs')])).toBe('export * from "../db.mjs";');
});

test('an error at the start of `a && b` is about the left operand', () => {
  const rules = learn(
    [1, 2].map((n) => [`if (§job.a${n} && size) go();`, `if (job.a${n} === true && size) go();`]),
  );
  expect(apply(rules, 'x = !§task.done;')).toBe('x = !task.done;');
  expect(apply(rules, 'x = §task.done && y || z;')).toBe('x = task.done === true && y || z;');
});

test('an unused directive goes with its remark, and nothing else', () => {
  const message = "TS2578 Unused '@ts-expect-error' directive.";
  const rules = learn([['// Why.\n§// @ts-expect-error old types\nf();\n', '// Why.\nf();\n', message]]);
  const target =
    'const a = (\n  <p>\n    {§/* @ts-expect-error */}\n    <b />\n  </p>\n);\n// Keep.\n  §// @ts-expect-error: other\ng(); §// Not it.\n';
  expect(apply(rules, target, [message], 'b.tsx')).toBe(
    'const a = (\n  <p>\n    <b />\n  </p>\n);\n// Keep.\ng(); // Not it.\n',
  );
});

describe("an agent's statement", () => {
  const examples = [["§load('a', 1);", "load({ path: 'a', tries: 1 });"]];
  const learnWith = (answer) => learn(examples, 'a.ts', { stated: readStatements(answer).rules });

  test.each([
    'RULE: load($A, $B) ==> load({ path: $A, tries: $B })',
    'Done.\n\n- **Rule:** `load($path, $n)` → `load({ path: $path, tries: $n })`.',
    'Rule for TS2554: load(<path>, <n>) -> load({ path: <path>, tries: <n> })',
    'rule: replace `load(file, count)` with `load({ path: file, tries: count })`',
    '```rule\r\nbefore: load($1, $2);\r\nafter: load({ path: $1, tries: $2 });\r\n```',
  ])('is read from %j', (answer) => {
    const { text, edits } = tryRules(learnWith(answer), '§load(name, max);');
    expect(text).toBe('load({ path: name, tries: max });');
    expect(edits[0].rule.isStated).toBe(true);
  });

  test.each(['RULE: load($A, $B) ==> load({ path: $B, tries: $A })', 'RULE: save($A) ==> store($A)'])(
    'counts for nothing if it is not what the agent did: %s',
    (answer) => expect(learnWith(answer).filter(({ isStated }) => isStated)).toEqual([]),
  );

  test.each([
    'Before: load($A, $B)\nAfter: load({ path: $A, tries: $B })',
    'RULE: none. I changed `load($A, $B)` to `load({ path: $A, tries: $B })` here.',
    'RULE: `load($A, $B)` ==> `load({ path: $A, tries: $B })`, mostly',
    'RULE: load($A, $B) ==> load({ path: $A, tries: $B })\nException: src/b.ts',
  ])('is not read into %j', (answer) =>
    expect(learnWith(answer).filter(({ isStated }) => isStated)).toEqual([]),
  );

  test.each([
    'EACH DIFFERS: src/a.ts:1',
    'Sorry, **each differs**.',
    'Each site is different',
    'each_differs',
  ])('may end the guessing: %s', (answer) => expect(readStatements(answer).differing).toHaveLength(1));
});

test.each([
  ['reproduced', 'if (apart) {', 'if (between) {'],
  ['refuted', 'x = apart(a, b);', 'x = between(b, a);'],
  ['unexplained', 'x = days(a, b);', 'x = days(b, a);'],
])('a rule that was stored untested is %s by its diff', (standing, before, after) => {
  const rule = parseRule('code: TS2305\nbefore: apart\nafter: between\nalso: apart ==> between\nexamples: 1');
  const changes = [
    { path: 'a.ts', before: "import { apart } from 'm';", after: "import { between } from 'm';" },
    { path: 'a.ts', before, after },
  ];
  expect(testOnLines([rule], changes, '')).toBe(standing);
});
