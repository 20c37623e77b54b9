import { fenced } from '../instincts/markdown';
import { hunksOf, renderHunks } from '../lesson/hunks';
import { planEdit } from './replay';

/** Learns an edit of one/a.ts, and replays it on two/b.ts, which has its errors at these lines. */
function carry(before, after, target, lines = [1], errorFile = 'one/a.ts') {
  const instinct = {
    action: fenced('diff', renderHunks(hunksOf({ path: 'one/a.ts', before, after }))),
    fields: { error_file: errorFile, folder: 'one' },
  };
  const file = errorFile === 'one/a.ts' ? 'two/b.ts' : 'two/b.spec.ts';
  const problem = { folder: 'two', diagnostics: lines.map((line) => ({ file, line, message: 'same' })) };
  return planEdit(instinct, problem, ['two/b.ts'], (path) => (path === 'two/b.ts' ? target : undefined))?.get(
    'two/b.ts',
  );
}

test.each([
  [
    'a name, at each of its errors',
    'a.trimm();\n',
    'a.trim();\n',
    'f(x.trimm(), y.trimm());\n// trimm\n  z.trimm()\n',
    [1, 3],
    'f(x.trim(), y.trim());\n// trimm\n  z.trim()\n',
  ],
  [
    'an operator',
    'if (a == b) go();\n',
    'if (a === b) go();\n',
    'const ok = x == 1;\n',
    [1],
    'const ok = x === 1;\n',
  ],
  [
    'an added word',
    'const a = load();\n',
    'const a = await load();\n',
    '  return [1, load(path)];\n',
    [1],
    '  return [1, await load(path)];\n',
  ],
  [
    'an import',
    'x;\njoin(a);\n',
    "import { join } from 'node:path';\nx;\njoin(a);\n",
    '#!/bin/node\njoin(b);\n',
    [2],
    "#!/bin/node\nimport { join } from 'node:path';\njoin(b);\n",
  ],
  [
    'a relative import',
    'f();\n',
    "import { f } from '../lib/f';\nf();\n",
    'f(1);\n',
    [1],
    "import { f } from '../lib/f';\nf(1);\n",
  ],
  [
    'a removed line',
    'a;\ndebugger;\n',
    'a;\n',
    'debugger;\nb;\n  debugger;\nc;\n',
    [3],
    'debugger;\nb;\nc;\n',
  ],
  [
    'lines, with their indentation',
    'go(a);\n',
    'if (a)\n  go(a);\n',
    '{\n    go(a);\n}\n',
    [2],
    '{\n    if (a)\n      go(a);\n}\n',
  ],
  [
    'a BOM and CRLF',
    'a.trimm();\n',
    'a.trim();\n',
    '\ufeffb.trimm();\r\nc;\r\n',
    [1],
    '\ufeffb.trim();\r\nc;\r\n',
  ],
  [
    'an insertion, beside its name',
    'if (a.length) {\n',
    'if (a.length > 0) {\n',
    'if (keys.length && isOperator(k)) {\n',
    [1],
    'if (keys.length > 0 && isOperator(k)) {\n',
  ],
  [
    'no insertion beside a mere bracket',
    'if (a.length) {\n',
    'if (a.length > 0) {\n',
    'if (keys.size && isOperator(k)) {\n',
    [1],
    undefined,
  ],
  ['nothing where it has no place', 'a.trimm();\n', 'a.trim();\n', 'other();\n', [1], undefined],
  ['nothing that was scrubbed', 'key = 1\n', 'key = [REDACTED]\n', 'key = 1\n', [1], undefined],
])('carries over %s', (_, before, after, target, lines, expected) => {
  expect(carry(before, after, target, lines)).toBe(expected);
});

test("a test's failure is mended in the file that it imports, if one line fits", () => {
  const edit = ['return a - b;\n', 'return a + b;\n'];
  expect(carry(...edit, 'const n = -1;\nconst sum = (a, b) => a - b;\n', [4], 'one/a.spec.ts')).toBe(
    'const n = -1;\nconst sum = (a, b) => a + b;\n',
  );
  expect(carry(...edit, 'f(a - b);\ng(a - b);\n', [4], 'one/a.spec.ts')).toBeUndefined();
});
