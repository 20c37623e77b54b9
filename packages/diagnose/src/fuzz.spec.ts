import fc from 'fast-check';
import { completenessRuns, runs } from '../test/runs';
import { covers, createScrubber, diagnose, digest, identifyChecks, plainText } from '.';

const realLines = [
  ...new Set([...runs, ...completenessRuns].flatMap(({ output }) => output.split('\n').slice(0, 60))),
];
const line = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom(...realLines) },
  fc.tuple(fc.constantFrom(...realLines), fc.nat(80)).map(([text, cut]) => text.slice(0, cut)),
  fc.string({ unit: 'binary' }),
);
const shellPiece = fc.constantFrom(
  ...' |&;(){}<>"\'`$\\\n#=',
  ...'&& || <<E E $( 2>&1 cd npm run nx -t -c sh echo $? grep head -- if'.split(' '),
  ' ',
  ' ',
);
const command = fc.oneof(
  fc.constantFrom(...runs.map((run) => run.command)),
  fc.string({ unit: shellPiece, maxLength: 30 }),
);
const run = fc.record({
  command,
  exitCode: fc.constantFrom(0, 0, 1, 2, 127, null),
  output: fc.array(line, { maxLength: 30, size: 'max' }).map((lines) => lines.join('\n')),
});

test('gives a well-formed diagnosis of any output', () => {
  fc.assert(
    fc.property(run, (input) => {
      const { failed, category, fingerprint, summary, diagnostics } = diagnose(input);
      expect([category !== 'none', fingerprint !== null]).toEqual([failed === true, failed === true]);
      expect(summary).toMatch(/^\P{Cc}+$/u);
      expect(
        diagnostics.filter(
          ({ message }) => message === '' || message.length > 600 || plainText(message) !== message,
        ),
      ).toEqual([]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('keeps a digest within any budget, and its JSON valid', () => {
  fc.assert(
    fc.property(
      run,
      fc.constantFrom('text', 'markdown', 'json'),
      fc.integer({ min: 2, max: 1500 }),
      (input, format, budget) => {
        const text = digest(input, { format, budget, logPath: 'logs/run.log' });
        expect(text.length).toBeLessThanOrEqual(budget);
        if (format === 'json') expect(JSON.parse(text)).toBeDefined();
      },
    ),
    { seed: 2, numRuns: 500 },
  );
});

test('reads any command line, and every check covers itself', () => {
  fc.assert(
    fc.property(command, (text) => identifyChecks(text, '/repo').every((check) => covers(check, check))),
    { seed: 3, numRuns: 2000 },
  );
});

// At this size a quadratic step would outlast the test's time limit many times over.
test.each([
  ' ',
  'a',
  '1:',
  '(',
  '"',
  '$(',
  'a;',
  '\x1b[',
  '\x1b]',
  '\r',
  'token=',
  'eyJ',
  '://',
  '1) a\n',
  'Error: a\n',
  '> a && b\n',
  'a.ts:1:1\nError: a\n',
  '1 failed\n1 flaky\n',
  '[{"filePath":',
  '=== RUN a\n a\n',
])('comes to an end on %j repeated', (piece) => {
  const text = piece.repeat(400_000 / piece.length);
  expect(diagnose({ command: 'check', exitCode: 3, output: text }).failed).toBe(true);
  expect(diagnose({ command: text, exitCode: 3, output: '' }).failed).toBe(true);
  expect(createScrubber().text(`${text}\nend`).endsWith('\nend')).toBe(true);
});
