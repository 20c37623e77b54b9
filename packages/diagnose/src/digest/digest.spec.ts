import { recorded } from '../../test/runs';
import { keyLines, privateKey, tokens } from '../../test/secrets';
import { diagnose } from '../diagnose';
import { digest } from './digest';

const typeErrors = (count: number, name: (index: number) => string) => ({
  command: 'tsc',
  exitCode: 2,
  output: Array.from(
    { length: count },
    (_, index) => `a.ts(${index + 1},1): error TS2304: Cannot find name '${name(index)}'.`,
  ).join('\n'),
});

test('shows the one failure of a long run word for word, and the log', () => {
  expect(digest(recorded('dev-021'), { logPath: 'logs/test.log' })).toBe(
    [
      'Failed (test, 1 of 2001 tests)',
      '',
      'test/s2x.test.js:2:18 in "normalises sku"',
      '  expect(received).toEqual(expected) // deep equality',
      '  Expected: "AB-1"',
      '  Received: "ab-1"',
      '',
      'Full log: logs/test.log',
    ].join('\n'),
  );
});

test('folds repeats', () => {
  expect(digest(typeErrors(3, () => 'x'))).toBe(
    "Failed (typecheck, 3 errors)\n\na.ts:1:1 TS2304\n  Cannot find name 'x'.\n  [2 more times: a.ts:2:1, a.ts:3:1]",
  );
});

test.each(['text', 'markdown'] as const)('accounts in %s for every error that does not fit', (format) => {
  const text = digest(
    typeErrors(250, (index) => `x${index}`),
    { format, budget: 400, logPath: 'a.log' },
  );
  const shown = text.match(/Cannot find name/g)?.length ?? 0;
  expect(shown).toBeGreaterThan(2);
  expect(text).toContain(`[${250 - shown} more errors omitted]`);
  expect(text).toMatch(/a\.log`?$/);
});

test('drops whole diagnostics from JSON, and counts them', () => {
  const { diagnostics, omitted } = JSON.parse(
    digest(
      typeErrors(250, (index) => `x${index}`),
      { format: 'json', budget: 600 },
    ),
  );
  expect(diagnostics[0]).toEqual({
    file: 'a.ts',
    line: 1,
    column: 1,
    code: 'TS2304',
    message: "Cannot find name 'x0'.",
  });
  expect(diagnostics.length + omitted).toBe(250);
});

test('shortens the root cause before it gives it up', () => {
  expect(
    digest(
      typeErrors(1, () => 'x'.repeat(500)),
      { budget: 150 },
    ),
  ).toMatch(/Cannot find name 'x+…$/);
});

test('shows the end of an output that it cannot explain, and marks the rest', () => {
  const output = `${Array.from({ length: 999 }, (_, index) => `row ${index}\n`).join('')}${'waiting\n'.repeat(3)}`;
  const text = digest({ command: './sync', exitCode: 1, output }, { budget: 200 });
  const [, omitted, first] = /\[(\d+) lines omitted\]\nrow (\d+)/.exec(text) ?? [];
  expect(Number(omitted)).toBeGreaterThan(900);
  expect(first).toBe(omitted);
  expect(text).toMatch(/row 998\nwaiting \[3 times\]$/);
});

test('keeps the output of a run that passed', () => {
  expect(digest({ command: 'ls', exitCode: 0, output: 'a.ts\nb.ts\n' })).toBe('Passed\n\na.ts\nb.ts');
});

test("does not let a tool's words end a Markdown fence", () => {
  const text = digest({ command: 'cat a.md', exitCode: 0, output: '```\n# Orders' }, { format: 'markdown' });
  expect(text).toBe('**Passed**\n\n````\n```\n# Orders\n````');
});

test.each(['text', 'markdown', 'json'] as const)('holds no secret and no escape sequence as %s', (format) => {
  const text = digest(
    { command: './a', exitCode: 1, output: `\x1b]0;a\x07Error: bad ${tokens[0]}\n${privateKey}` },
    { format },
  );
  expect(text).toContain('Error: bad');
  for (const hidden of [tokens[0], ...keyLines, '\x1b']) expect(text).not.toContain(hidden);
});

test('refuses a budget that is no size', () => {
  expect(() => digest(recorded('dev-001'), { budget: NaN })).toThrow(/number of characters/);
});

test('shows a diagnosis that was already made', () => {
  const run = { command: 'tsc', exitCode: 2, output: "a.ts(1,1): error TS2304: Cannot find name 'x'." };
  expect(digest({ ...run, output: '' }, { diagnosis: diagnose(run) })).toBe(digest(run));
});

test.each(["a.ts(1,1): error TS2304: Cannot find name 'needle'.", 'Error: no needle', 'missing a needle'])(
  'finds %j in the middle of a long output',
  (error) => {
    const half = 'processed one more item\n'.repeat(20_000);
    expect(digest({ command: './check', exitCode: 1, output: `${half}${error}\n${half}` })).toContain(
      'needle',
    );
  },
);
