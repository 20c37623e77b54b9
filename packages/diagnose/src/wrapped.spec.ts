import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { diagnose } from './diagnose';

const runs = readFileSync(join(__dirname, '../test/wrapped.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

test.each(runs.filter(({ failed }) => failed === true))(
  'finds the cause and the bare place of $id',
  (run) => {
    const found = diagnose(run)
      .diagnostics.slice(0, 3)
      .find(({ code, message }) => `${code} ${message}`.includes(run.mustContain));
    expect(found).toMatchObject(run.line ? { line: run.line } : {});
    if (run.file)
      expect(`/${found.file.replaceAll('\\', '/')}`.slice(-run.file.length - 1)).toBe(`/${run.file}`);
    expect(found.file ?? '').not.toMatch(/^(\d+>|##|╭|\/[A-Z]:)|:\/\//);
  },
);

test.each(runs.filter(({ failed }) => failed !== true))(
  'does not take $id behind a pipe for a pass',
  (run) => {
    expect(diagnose(run).failed).not.toBe(false);
  },
);

test.each([
  "[2026-03-02T09:14:51.123Z] src/a.ts(3,1): error TS2304: Cannot find name 'x'.",
  "build\tRun tsc\t2026-03-02T09:14:51.1234567Z ##[error]src/a.ts(3,1): error TS2304: Cannot find name 'x'.",
  "::error file=src/a.ts,line=3,col=1::Cannot find name 'x'.",
  'TypeError: x is not a function\n    at go (webpack://shop/./src/a.ts:3:1)',
  'TypeError: x is not a function\n    at go (http://localhost:5173/src/a.ts?t=1712:3:1)',
])('finds the place in %j', (output) => {
  expect(diagnose({ command: 'npm test', exitCode: 1, output }).diagnostics[0]).toMatchObject({
    file: 'src/a.ts',
    line: 3,
  });
});
