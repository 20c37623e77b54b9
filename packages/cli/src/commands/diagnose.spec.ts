import { KNACK, Sandbox } from '../../../../tools/testing/sandbox';

const TSC = "a.ts(4,2): error TS2304: Cannot find name 'x'.\n";

function diagnose(input: string, flags: string, env = {}) {
  return new Sandbox({ input }).run('sh', ['-c', `node "${KNACK}" diagnose ${flags} < input`], { env });
}

function parseLines(text: string): unknown[] {
  return text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

test('answers each line with its diagnosis', () => {
  const runs = [
    { command: 'tsc | tail', exitCode: 0, output: TSC.replace('x', 'hunter2-hunter2'), id: 'ignored' },
    { command: 'echo', exitCode: 0, output: `a\u2028b${'c'.repeat(200_000)}` },
    { command: 'jest > /dev/null; echo done', exitCode: 0, output: 'done\n' },
  ];
  const input = `\ufeff${runs.map((run) => JSON.stringify(run)).join('\r\n\n')}`;
  const { status, stdout } = diagnose(input, '--jsonl', { API_KEY: 'hunter2-hunter2' });
  expect(status).toBe(0);
  expect(parseLines(stdout)).toMatchObject([
    {
      failed: true,
      category: 'typecheck',
      fingerprint: expect.stringMatching(/^[\da-f]{16}$/),
      diagnostics: [{ file: 'a.ts', line: 4, code: 'TS2304', message: "Cannot find name '[REDACTED]'." }],
    },
    { failed: false },
    { failed: null },
  ]);
});

test('names a faulty line, and goes on', () => {
  const lines = [
    '{',
    '[]',
    '{"command": "x", "exitCode": "1", "output": ""}',
    '{"command": "x", "exitCode": 1, "output": ""}',
  ];
  const { status, stdout, stderr } = diagnose(lines.join('\n'), '--jsonl');
  expect(status).toBe(2);
  expect(stderr).toMatch(
    /^stdin:1: this is not JSON.*\nstdin:2: this is not an object.*\nstdin:3: "exitCode" must be/,
  );
  expect(parseLines(stdout)).toMatchObject([{ error: {} }, { error: {} }, { error: {} }, { failed: true }]);
});

test('digests plain output', () => {
  expect(diagnose(TSC, '--command tsc --exit-code 2').stdout).toContain('a.ts:4:2 TS2304');
});
