import { readEdits, readTextCall, showFile } from './text-format';

const SHOWN = new Map([['sum.js', 'function sum(a, b) {\n  return a - b;\n}\n']]);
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
  ['FILE: sum.js\n```\nfunction sum(a, b) {', []],
  ['FILE: sum.js\n<<<<<<< SEARCH\n  return a - b;\n=======\n  ret', []],
])('the edits of %j', (reply, edits) => {
  expect(readEdits(reply, SHOWN)).toEqual(edits);
});

test('a file that holds a fence comes back as it was shown', () => {
  const text = 'Run:\n```sh\nnpm test\n```\n';
  expect(readEdits(showFile('README.md', text), new Map())).toEqual([{ path: 'README.md', new: text }]);
});

test.each([
  ['{"name": "read", "arguments": {"path": "a"}}', true],
  ['<tool_call>\n{"name": "read", "arguments": {"path": "a"}}\n</tool_call>', true],
  ['<function=read>\n<parameter=path>\na\n</parameter>\n</function>', true],
  ['{"name": "shell", "arguments": {"path": "a"}}', false],
  ['I could call {"name": "read", "arguments": {"path": "a"}}', false],
])('%j is a call: %s', (reply, isCall) => {
  expect(readTextCall(reply, ['read'])).toEqual(
    isCall ? { toolName: 'read', input: { path: 'a' } } : undefined,
  );
});
