import { Sandbox } from '../../../../tools/testing/sandbox';
import { MENDED, session, typeError } from '../../test/session';

const PYTEST = 'FAILED test_a.py::test_add - assert -1 == 3\n1 failed in 0.1s\n';

test.each([
  ['tsc', 'npx tsc 2>&1 | tail -5'],
  ['pytest test_a.py', 'uv run pytest'],
  ['npm run check', 'tsc'],
  ['cd sub && tsc', 'ls; (cd sub && tsc)'],
])('`%s` is ended by `%s`', (failing, passing) => {
  const { fail, pass, pairs } = session({ 'package.json': '{ "scripts": { "check": "tsc" } }', 'sub/b': '' });
  fail(failing, failing.includes('pytest') ? PYTEST : typeError());
  pass(passing);
  expect(pairs()).toEqual(['e1 e2']);
});

test.each([
  ['ls', {}],
  ['pytest test_b.py', {}],
  ['pytest -k other', {}],
  ['cd sub && pytest', {}],
  ['npm run build', {}],
  ['pytest | tail', { output: PYTEST }],
  ['pytest', { undecided: true }],
  ['pytest', { at: Date.now() + 5 * 3_600_000 }],
])('`pytest` is not ended by `%s` %j', (passing, more) => {
  const { fail, pass, pairs } = session({ 'sub/b': '' });
  fail('pytest', PYTEST);
  pass(passing, more);
  expect(pairs()).toEqual([]);
});

test('nor by a pass in another working tree', () => {
  const { box, fail, pairs } = session();
  box.sh('git worktree add -q ../other');
  fail();
  session({}, { root: box.path('../other') }).pass();
  expect(pairs()).toEqual([]);
});

test('"0 failed" and a shown log are no failures', () => {
  const { pass, pairs } = session();
  for (let round = 0; round < 2; round++) {
    pass('pytest | tail', { output: '3 passed, 0 failed' });
    pass('cat build.log', { output: 'Error: boom' });
  }
  expect(pairs()).toEqual([]);
});

test('one pass closes all the failures before it, once', () => {
  const { box, fail, pass, pairs, instincts } = session();
  fail();
  pass('tsc | tail', { output: typeError() });
  fail();
  box.write({ 'a.ts': MENDED });
  pass();
  pass();
  expect([pairs(), instincts().length]).toEqual([['e1,e2,e3 e4'], 1]);
});

test.each([
  [
    'git push',
    'fatal: The current branch x has no upstream branch.\nUse\n\n    git push --set-upstream origin x\n',
    'git push --set-upstream origin x',
    true,
  ],
  ['python tool.py', 'sh: 1: python: not found\n', 'python3 tool.py', true],
  ['npm run tset', 'npm error Missing script: "tset"\n', 'npm run test', true],
  ['node tool.js --fast', "error: unknown option '--fast'\n", 'node tool.js', true],
  ['node a.js', "Error: Cannot find module '/x/a.js'\n", 'node b.js', false],
  ['cat one.txt', 'cat: one.txt: No such file or directory\n', 'cat one.txt2', false],
  ['tsc --strict', typeError(), 'tsc', false],
  ['pytest test_a.py', PYTEST, 'pytest test_b.py', false],
])('`%s`, saying %j, is corrected by `%s`: %s', (failing, output, passing, is) => {
  const { fail, pass, instincts, pairs } = session();
  fail(failing, output);
  pass(passing);
  expect([pairs().length, instincts().map(({ action }) => action)]).toEqual(
    is ? [1, [expect.stringContaining(passing)]] : [0, []],
  );
});

test('a notebook cell pairs with its own later success', () => {
  const { see, pairs, instincts } = session();
  const cell = (name, exitCode, text) =>
    see({
      kind: 'task',
      command: `notebook a.ipynb#${name}`,
      exitCode,
      text,
      output: exitCode ? "NameError: name 'pd' is not defined" : '',
    });
  cell('one', 1, 'pd.read_csv(path)');
  cell('two', 0, '1 + 1');
  cell('one', 0, 'import pandas as pd\npd.read_csv(path)');
  expect([pairs(), instincts()[0].action]).toEqual([['e1 e3'], expect.stringContaining('import pandas')]);
});

test('a folder with no repository learns too', () => {
  const { box, fail, pass, instincts } = session({}, new Sandbox({ 'a.ts': 'text.trimm();\n' }));
  fail();
  box.write({ 'a.ts': 'text.trim();\n' });
  pass();
  expect(instincts()[0].action).toContain('+text.trim();');
});

test('a command that checks nothing pairs with its own success too', () => {
  const { fail, pass, instincts } = session();
  fail('ls out', "ls: cannot access 'out': No such file or directory\n");
  pass('mkdir out');
  pass('ls out');
  expect(instincts()[0].action).toContain('mkdir out');
});

test('a command in between is not credited with mending a flaky test', () => {
  const { fail, pass, fixes } = session();
  fail('pytest', PYTEST);
  pass('npm run build');
  pass('pytest');
  expect(fixes()).toMatchObject([{ why: 'flaky' }]);
});
