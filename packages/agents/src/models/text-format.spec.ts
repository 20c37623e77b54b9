import fc from 'fast-check';
import { readTextCalls } from './text-calls';
import { readEdits, showFile } from './text-format';
import { withoutThoughts } from './thoughts';
import { ToolError } from './workspace';

const SHOWN = new Map([['sum.js', 'function sum(a, b) {\n  return a - b;\n}\n']]);
const filesOf = (shown) => ({ shown, read: (path) => shown.get(path) ?? '' });
const MENDED = 'function sum(a, b) {\n  return a + b;\n}\n';
const WHOLE = [{ path: 'sum.js', new: MENDED }];
const BLOCK = '<<<<<<< SEARCH\n  return a - b;\n=======\n  return a + b;\n>>>>>>> REPLACE';
const PART = [{ path: 'sum.js', old: '  return a - b;', new: '  return a + b;' }];

test.each([
  [`FILE: sum.js\n\`\`\`js\n${MENDED}\`\`\``, WHOLE],
  [`Here:\r\n\r\n**FILE: \`sum.js\`**\r\n\`\`\`\r\n${MENDED.replaceAll('\n', '\r\n')}\`\`\`\r\nDone.`, WHOLE],
  [`\`\`\`js\n// FILE: sum.js\n${MENDED}\`\`\``, WHOLE],
  [`The sign was wrong.\n\`\`\`js\n${MENDED}\`\`\`\nRun it with:\n\`\`\`sh\nnode sum.js\n\`\`\``, WHOLE],
  [`FILE: sum.js\n${BLOCK}`, PART],
  [`FILE: sum.js\n\`\`\`\n${BLOCK}\n\`\`\``, PART],
  [BLOCK, PART],
  [
    `\`\`\`\n${MENDED.replaceAll(' {', '  {')}\`\`\``,
    [{ path: 'sum.js', new: MENDED.replaceAll(' {', '  {') }],
  ],
  ['Change it to:\n```js\n  return a + b;\n```', []],
])('the edits of %j', (reply, edits) => {
  expect(readEdits(reply, filesOf(SHOWN))).toEqual(edits);
});

test.each([
  ['FILE: sum.js\n```\nfunction sum(a, b) {', 'not closed'],
  ['FILE: sum.js\n<<<<<<< SEARCH\n  return a - b;\n=======\n  ret', 'no REPLACE line'],
  ['FILE: sum.js\n<<<<<<< SEARCH\nTitle\n=======\nold\n=======\nnew\n>>>>>>> REPLACE', 'exactly one line'],
  ['FILE: sum.js\n<<<<<<< SEARCH\n=======\nnew\n>>>>>>> REPLACE', 'is empty'],
  ['FILE: a.md\n```\nRun:\n```\nnpm test\n```\n```', 'not clear where a.md ends'],
])('%j is refused', (reply, words) => {
  expect(() => readEdits(reply, filesOf(SHOWN))).toThrow(words);
});

test('a block with a language may stand within a file, and longer marks set a text apart', () => {
  const text = 'Run:\n```sh\nnpm test\n```\nEnd.\n';
  expect(readEdits(`FILE: a.md\n\`\`\`md\n${text}\`\`\``, filesOf(SHOWN))).toEqual([
    { path: 'a.md', new: text },
  ]);
  const [open, middle, close] = [...'<=>'].map((sign) => sign.repeat(12));
  expect(
    readEdits(
      `FILE: a.md\n${open} SEARCH\nA\n=======\n${middle}\nB\n=======\n${close} REPLACE`,
      filesOf(SHOWN),
    ),
  ).toEqual([{ path: 'a.md', old: 'A\n=======', new: 'B\n=======' }]);
});

describe('any file that is sent through the format comes out the same, or is refused', () => {
  const LINES = [
    '',
    'text',
    '  ```',
    '```',
    '```sh',
    '````',
    '=======',
    '<<<<<<< SEARCH',
    '>>>>>>> REPLACE',
    'FILE: a.md',
    '// FILE: b.md',
    'READ: c',
    '<think>',
    '</think>',
  ];
  const lines = fc.array(fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...LINES) }, fc.string()), {
    minLength: 1,
    maxLength: 8,
  });
  const file = lines.map((all) => `${all.join('\n')}\n`);
  const holds = (property) => fc.assert(fc.property(file, property), { seed: 1, numRuns: 5000 });
  const read = (reply, text) => readEdits(withoutThoughts(reply), filesOf(new Map([['a.md', text]])));
  const isSameOrRefused = (reply, text, edit) => {
    let edits;
    try {
      edits = read(reply, text);
    } catch (error) {
      return expect(error).toBeInstanceOf(ToolError);
    }
    expect(edits).toEqual([edit]);
  };

  test('as it was shown, it is never refused', () =>
    holds((text) => void expect(read(showFile('a.md', text), text)).toEqual([{ path: 'a.md', new: text }])));

  test('between three backticks', () =>
    holds((text) => isSameOrRefused(`FILE: a.md\n\`\`\`\n${text}\`\`\``, text, { path: 'a.md', new: text })));

  test('in a SEARCH block', () =>
    holds((text) => {
      const old = `${text}end`;
      isSameOrRefused(`FILE: a.md\n<<<<<<< SEARCH\n${old}\n=======\n${old}\n>>>>>>> REPLACE`, old, {
        path: 'a.md',
        old,
        new: old,
      });
    }));
});

test.each([
  ['{"name": "read", "arguments": {"path": "a"}}', true],
  ['<tool_call>\n{"name": "read", "arguments": {"path": "a"}}\n</tool_call>', true],
  ['<function=read>\n<parameter=path>\na\n</parameter>\n</function>', true],
  ['{"name": "shell", "arguments": {"path": "a"}}', false],
  ['I could call {"name": "read", "arguments": {"path": "a"}}', false],
])('%j is a call: %s', (reply, isCall) => {
  expect(readTextCalls(reply, ['read'])).toEqual(isCall ? [{ toolName: 'read', input: { path: 'a' } }] : []);
});
