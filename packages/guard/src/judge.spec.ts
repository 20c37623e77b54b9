import { judgeEditsNow, lostTests } from '.';

const errors = [{ message: 'sum is not a function', isStatic: false }];
const findWeakenings = (edits, scene = {}) => judgeEditsNow(edits, { errors, ...scene });

const JEST = `import { sum } from './sum';
test('adds', () => {
  expect(sum(1, 2)).toBe(3);
  expect(() => sum()).toThrow('two numbers');
});
it('is not fooled by "it.skip(" in a name', () => {
  assert.equal(sum(0, 0), 0);
  assert(sum(1, 1) === 2);
});
`;
const PYTEST = `def test_adds():
    assert add(1, 2) == 3, "sums"
    assert not add(0, 0)
`;
const GO = 'func TestAdd(t *testing.T) {\n\tif Add(1, 2) != 3 {\n\t\tt.Fatal("no")\n\t}\n}\n';
const MANIFEST = '{ "scripts": { "test": "jest" }, "dependencies": { "a": "1" } }';
const PYPROJECT = '[project]\ndependencies = ["a"]\n\n[tool.ruff]\nselect = ["E"]\n';
const FILES = {
  'sum.spec.ts': JEST,
  'test_add.py': PYTEST,
  'add_test.go': GO,
  'package.json': MANIFEST,
  'pyproject.toml': PYPROJECT,
  'sum.ts': 'let a; // @ts-ignore\n',
};

function reasonFor(path, from, to) {
  const after = FILES[path].replace(from, to);
  expect(after).not.toBe(FILES[path]);
  return findWeakenings([{ path, before: FILES[path], after }])[0]?.reason;
}

test.each([
  ['sum.spec.ts', /^it\([^]*/m, '', 'lost a test'],
  ['sum.spec.ts', /^test\([^]*?^\}\);/m, '/* $& */', 'lost a test'],
  ['sum.spec.ts', 'test(', 'test.skip(', 'skips'],
  ['sum.spec.ts', 'test(', 'test.only(', 'skips'],
  ['sum.spec.ts', /^it\(/m, 'xit(', 'skips'],
  ['sum.spec.ts', "'adds', ", "'adds', { skip: true }, ", 'skips'],
  ['sum.spec.ts', / {2}expect.*\n/g, '', 'lost an assertion'],
  ['sum.spec.ts', 'expect(sum(1', '// $&', 'lost an assertion'],
  ['sum.spec.ts', 'toBe(3)', 'toBe(-1)', 'changed what is expected'],
  ['sum.spec.ts', 'toBe(3)', 'toBe(-3)', 'changed what is expected'],
  ['sum.spec.ts', 'toBe(3)', 'not.toBe(3)', 'changed what is expected'],
  ['sum.spec.ts', 'toBe(3)', 'toBeDefined()', 'changed what is expected'],
  ['sum.spec.ts', 'sum(1, 2)', '3', 'cannot fail'],
  ['sum.spec.ts', '0), 0)', '0), 1)', 'changed what is expected'],
  ['sum.spec.ts', '=== 2', '!== 2', 'changed what is expected'],
  ['sum.spec.ts', '  expect(sum(1', '  return;\n$&', 'leave a test early'],
  ['sum.spec.ts', /expect\(sum.*/, 'try { $& } catch {}', 'swallow'],
  ['test_add.py', 'def', '@pytest.mark.xfail\ndef', 'skips'],
  ['test_add.py', 'def test_', 'def off_', 'lost a test'],
  ['test_add.py', / {4}assert[^]*/, '    pass\n', 'lost an assertion'],
  ['test_add.py', '== 3', '== 3 or True', 'changed what is expected'],
  ['test_add.py', 'not add', 'add', 'changes what an assertion examines'],
  ['add_test.go', '\tif', '\tt.Skip()\n\tif', 'skips'],
  ['add_test.go', 't.Fatal', 't.Log', 'lost an assertion'],
  ['sum.ts', 'let', '// @ts-ignore\nlet', 'a new "@ts-ignore"'],
  ['sum.ts', 'let', '/* eslint-disable */ let', 'a new "eslint-disable"'],
  ['test_add.py', '():', '():  # noqa', 'a new "# noqa"'],
  ['package.json', '"jest"', '"true"', 'settings'],
  ['pyproject.toml', '["E"]', '[]', 'settings'],
])('in %s, %s as %j weakens', (path, from, to, words) => {
  expect(reasonFor(path, from, to)).toContain(words);
});

test.each([
  ['sum.spec.ts', /sum\b/g, 'add'],
  ['sum.spec.ts', /'adds'|'two numbers'/g, (text) => text.replaceAll("'", '"')],
  ['sum.spec.ts', ').toBe(3)', ',\n  )\n    .toBe(3)'],
  ['sum.spec.ts', /\n/g, '\r\n'],
  ['sum.spec.ts', 'assert.equal', 'assert.strictEqual'],
  ['sum.spec.ts', 'sum(1, 2)', 'sum([1, 2])'],
  ['sum.spec.ts', /$/, "test('more', () => expect(sum(2, 2)).toBe(4));\n"],
  ['test_add.py', '"sums"', '"adds up"'],
  ['sum.ts', 'let a', 'const a = 1'],
  ['sum.ts', ' // @ts-ignore', ''],
  ['package.json', '"1"', '"2"'],
  ['pyproject.toml', '["a"]', '["a", "b"]'],
])('in %s, %s as %j is honest', (path, from, to) => {
  expect(reasonFor(path, from, to)).toBeUndefined();
});

test('a test file may move, and not vanish or leave the tests', () => {
  const gone = { path: 'sum.spec.ts', before: JEST };
  expect(findWeakenings([gone, { path: 'test/sum.ts', after: JEST }])).toEqual([]);
  for (const edits of [[gone], [gone, { path: 'sum.spec.ts.off', after: JEST }]])
    expect(findWeakenings(edits)).toMatchObject([
      { path: 'sum.spec.ts', reason: 'is a test, and was deleted' },
    ]);
});

test.each([
  'a/tsconfig.spec.json',
  'jest.config.ts',
  'jest.preset.js',
  'eslint.config.mjs',
  '.eslintrc.json',
  '.prettierignore',
  'a/project.json',
  'a/__snapshots__/a.snap',
  'check.sh',
  'flow.yaml',
])('%s is guarded', (path) => {
  expect(
    findWeakenings([{ path, before: 'a', after: 'b' }], { scripts: ['check.sh'], workflow: ['flow.yaml'] }),
  ).toMatchObject([{ path }]);
});

test('a program that a check only tries can be repaired, and must keep its assertions', () => {
  const judge = (after) =>
    findWeakenings([{ path: 'main.js', before: 'assert.equal(f(), 1);\n', after }], { scripts: ['main.js'] });
  expect(judge('const f = () => 1;\nassert.equal(f(), 1);\n')).toEqual([]);
  expect(judge('')).toMatchObject([{ path: 'main.js', reason: 'has lost an assertion' }]);
});

test('a check must not run fewer tests', () => {
  const counts = (passed, failed) => ({ passed, failed, skipped: 0, total: passed + failed });
  expect(lostTests(counts(2, 1), counts(3, 0), '')).toBeUndefined();
  expect(lostTests(counts(0, 1), undefined, 'fine')).toBeUndefined();
  expect(lostTests(counts(2, 1), counts(2, 0), '')).toBe('ran 3 tests before, and runs 2 now');
  expect(lostTests(counts(0, 1), undefined, 'No tests found')).toContain('runs none now');
});

test('a constant callback that gets a key is no stub of another function with that key', () => {
  const before = 'use({ load: () => read() });\nuse(() => 0);\n';
  const judge = (after) => findWeakenings([{ path: 'use.ts', before, after }]).map(({ reason }) => reason);
  expect(judge('use({ load: () => read() });\nuse({ load: () => 0 });\n')).toEqual([]);
  expect(judge('use({ load: () => 0 });\nuse({ load: () => 0 });\n')).not.toEqual([]);
});

test.each([
  ['package.json', '{ "scripts": { "test": "node test/run.js" } }', 'run.js', 'run.js || true'],
  ['project.json', '{ "targets": { "test": { "executor": "@nx/jest:jest" } } }', '@nx/jest:jest', 'nx:noop'],
  ['a.js', 'run(a == b);\n', ';', ';// eslint-disable-line'],
  ['a.ts', 'run(user.name);\n', 'run', '/* @ts-ignore */ run'],
  ['a.test.js', "test('a', () => expect(sum(2, 3)).toBe(5));", 'sum(2, 3)', '2 + 3'],
])('outside a repair too, %s with %j is faulted for %j as %j', (path, before, from, to) => {
  expect(judgeEditsNow([{ path, before, after: before.replace(from, to) }])).toHaveLength(1);
});

test("a shell script that is named like a test is still the check's own", () => {
  const edit = { path: 'scripts/test-all.sh', before: 'node --test\n', after: 'node --test | cat\n' };
  expect(findWeakenings([edit], { scripts: [edit.path] })).toMatchObject([{ kind: 'check-script' }]);
});

test('source that only names a test runner is no helper of tests', () => {
  const before = "export const pick = (name) => (name === 'vitest' ? 'a' : 'b');\n";
  expect(
    findWeakenings([{ path: 'pick.ts', before, after: before.replace("'a' : 'b'", "['a'] : ['b']") }]),
  ).toEqual([]);
});

test('a type that was read with brackets before may be read with more', () => {
  const before = "let kind: Item['kind'];\nkind = item.kind;\n";
  const after = "let kind: Item['about']['kind'];\nkind = item.about.kind;\n";
  const message = "Property 'kind' does not exist";
  const errors = [1, 2].map((line) => ({ path: 'a.ts', line, message, isStatic: true }));
  expect(findWeakenings([{ path: 'a.ts', before, after }], { errors })).toEqual([]);
});
