import { fenced } from '../instincts/markdown';
import { hunksOf, renderHunks } from '../lesson/hunks';
import { planEdit } from './replay';

/** Learns an edit of one/a, and replays it on two/b, which has its errors at these lines. */
function carry(before, after, target, { lines = [1], extension = 'rb', isOfTest = false } = {}) {
  const [from, to] = [`one/a.${extension}`, `two/b.${extension}`];
  const instinct = {
    action: fenced('diff', renderHunks(hunksOf({ path: from, before, after }))),
    fields: { error_file: isOfTest ? 'one/a.spec.ts' : from, folder: 'one' },
  };
  const file = isOfTest ? 'two/b.spec.ts' : to;
  const problem = { folder: 'two', diagnostics: lines.map((line) => ({ file, line, message: 'same' })) };
  return planEdit(instinct, problem, [to], (path) => (path === to ? target : undefined))?.get(to);
}

test.each([
  [
    'an import',
    'x\njoin(a)\n',
    'import path\nx\njoin(a)\n',
    '#!/bin/run\njoin(b)\n',
    [2],
    '#!/bin/run\nimport path\njoin(b)\n',
  ],
  ['a removed line', 'a\ndebugger\n', 'a\n', 'debugger\nb\n  debugger\nc\n', [3], 'debugger\nb\nc\n'],
  [
    'lines, with their indentation',
    'go(a)\n',
    'if a\n  go(a)\n',
    '{\n    go(a)\n}\n',
    [2],
    '{\n    if a\n      go(a)\n}\n',
  ],
  ['a BOM and CRLF', 'a.trimm\n', 'a.strip\n', '\ufeffa.trimm\r\nc\r\n', [1], '\ufeffa.strip\r\nc\r\n'],
  ['nothing to a line that is only alike', 'a.trimm\n', 'a.strip\n', 'b.trimm\n', [1], undefined],
  ['nothing that was scrubbed', 'key = 1\n', 'key = [REDACTED]\n', 'key = 1\n', [1], undefined],
])('in a language without rules it carries over %s', (_, before, after, target, lines, expected) => {
  expect(carry(before, after, target, { lines })).toBe(expected);
});

test.each(['ts', 'py', 'vue'])(
  'an error in a .%s file is left to rules, even on the very same line',
  (extension) => {
    expect(carry('go(a)\n', 'go(a != null)\n', 'go(a)\n', { extension })).toBeUndefined();
  },
);

test("a test's failure is mended in the file that it imports, if that has the very line once", () => {
  const replay = (target) =>
    carry('return a - b;\n', 'return a + b;\n', target, { extension: 'ts', isOfTest: true });
  expect(replay('const n = -1;\n  return a - b;\n')).toBe('const n = -1;\n  return a + b;\n');
  expect(replay('const sum = (a, b) => a - b;\n')).toBeUndefined();
  expect(replay('return a - b;\nreturn a - b;\n')).toBeUndefined();
});
