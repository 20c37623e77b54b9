import { failedRun } from '../../test/runs';
import { diagnose } from '../diagnose';

const errorsOf = (id: string) => diagnose(failedRun(id)).diagnostics;

test('Vitest has an error for each test that shares a message', () => {
  expect(errorsOf('vitest').map(({ test }) => test)).toEqual(['accepts ch', 'adds', 'accepts fr']);
});

test("Vitest's annotations for GitHub are no further errors", () => {
  expect(errorsOf('vitest-github')).toEqual(errorsOf('vitest'));
});

test("Biome's annotations for GitHub are no further errors", () => {
  expect(errorsOf('biome-github').map(({ file }) => file)).toEqual(['src/a.js', 'src/a.js', 'src/a.js']);
});

test("Biome's notice about its settings is no error", () => {
  expect(errorsOf('biome-deprecated').map(({ code }) => code)).toEqual(['lint/suspicious/noDebugger']);
});

test.each(['oxlint', 'oxlint-colour', 'oxlint-github', 'oxlint-agent', 'oxlint-unix', 'oxlint-stylish'])(
  '%s gives the same code and message',
  (id) => {
    expect(errorsOf(id)).toMatchObject([
      { line: 1, column: 28, code: 'eslint/no-debugger', message: '`debugger` statement is not allowed' },
    ]);
  },
);

test.each(['playwright-flaky', 'playwright-flaky-line'])('a flaky test is no error in %s', (id) => {
  expect(errorsOf(id).map(({ test }) => test)).toEqual(['adds']);
});

test.each(['human', 'human-verbose', 'machine', 'machine-verbose'])(
  'svelte-check has a place in %s',
  (format) => {
    expect(errorsOf(`svelte-${format}`)).toEqual([
      {
        file: expect.stringMatching(/src\/Row\.svelte$/),
        line: 5,
        column: 12,
        message: "Property 'sum' does not exist on type '{ error: number; }'.",
      },
    ]);
  },
);

describe("ESLint's JSON", () => {
  const run = failedRun('eslint-json');

  test('gives the errors that its default format gives', () => {
    expect(errorsOf('eslint-json')[0]).toEqual(errorsOf('eslint')[0]);
  });

  test("is read behind a task's prefix", () => {
    const output = `> nx run a:lint\na: ${run.output}`;
    expect(diagnose({ ...run, output }).diagnostics).toEqual(errorsOf('eslint-json'));
  });

  test('is not complete when it is cut short', () => {
    expect(diagnose({ ...run, output: run.output.slice(0, 600) }).complete).toBe(false);
  });
});

test("ESLint's rows keep their file after a message of several lines", () => {
  const output =
    '/repo/a.js\n  1:1  error  It is wrong\n\nand here is why  a/b\n  2:1  error  No var  no-var\n';
  expect(diagnose({ command: 'eslint', exitCode: 1, output }).diagnostics[1]?.file).toBe('/repo/a.js');
});

test("Prettier's message does not depend on how many files fail", () => {
  expect(errorsOf('prettier')[0]?.message).not.toMatch(/\d/);
});

test('a Jest test whose title has several lines keeps its message and its place', () => {
  const output = [
    'FAIL ./a.test.js',
    '  ● if (a) {\n  b();\n\n}\n',
    '    expect(received).toMatchSnapshot()\n',
    '      at Object.toMatchSnapshot (a.test.js:4:47)\n',
    'Test Suites: 1 failed, 1 total',
  ].join('\n');
  expect(diagnose({ command: 'jest', exitCode: 1, output }).diagnostics).toMatchObject([
    { test: 'if (a) { b(); }', message: 'expect(received).toMatchSnapshot()', line: 4 },
  ]);
});

test('a long type error keeps its innermost reason', () => {
  const type = `'{ ${'member: string; '.repeat(18)}}'`;
  const output = [
    `a.ts(1,1): error TS2322: Type ${type} is not assignable to type ${type}.`,
    ...Array(3).fill(`  Type ${type} is not assignable to type 'Item'.`),
    "    Types of property 'tags' are incompatible.",
    "      Type 'string' is not assignable to type 'string[]'.",
  ].join('\n');
  const [{ message }] = diagnose({ command: 'tsc', exitCode: 2, output }).diagnostics;
  expect(message).toMatch(/'tags' are incompatible.\nType 'string' is not assignable to type 'string\[\]'.$/);
});

test("a test's long diff keeps the lines that differ", () => {
  const output = [
    ' FAIL  a.test.ts > adds',
    'AssertionError: expected [ …(40) ] to deeply equal [ …(40) ]',
    ...[
      '- Expected',
      '+ Received',
      ...Array.from({ length: 40 }, (_, index) => `  ${index},`),
      '-  1,',
      '+  2,',
    ],
    ' ❯ a.test.ts:3:5',
  ].join('\n');
  const [{ message }] = diagnose({ command: 'vitest', exitCode: 1, output }).diagnostics;
  expect(message.split('\n').slice(1)).toEqual(['- Expected', '+ Received', '38,', '39,', '-  1,', '+  2,']);
});
