import { recorded, runs } from '../test/runs';
import { tokens } from '../test/secrets';
import { diagnose } from './diagnose';

const failures = runs.filter(({ failed }) => failed);

describe('on real runs', () => {
  test.each(runs)('gives the verdict and category of $id', (run) => {
    expect(diagnose(run)).toMatchObject({ failed: run.failed, category: run.category });
  });

  test.each(failures.filter((run) => run.rootCauseVisible !== false))(
    'puts the cause of $id first',
    (run) => {
      const { diagnostics, causeFound } = diagnose(run);
      const [root] = diagnostics;
      expect(causeFound).toBe(true);
      expect(root?.message).toContain(run.mustContain ?? '');
      if (run.file) expect(root?.file?.split('/').at(-1)).toBe(run.file.split('/').at(-1));
      if (run.line) expect(root?.line).toBe(run.line);
      if (run.code) expect(root?.code).toBe(run.code);
    },
  );

  test('gives each family of errors one fingerprint of its own', () => {
    const pairs = new Set(failures.map((run) => `${run.family} ${diagnose(run).fingerprint}`));
    const column = (index: number) => [...pairs].map((pair) => pair.split(' ')[index]);
    const repeated = (values: unknown[]) => values.filter((value, index) => values.indexOf(value) !== index);
    expect(
      [...pairs].filter((pair) =>
        repeated([...column(0), ...column(1)]).some((value) => pair.split(' ').includes(String(value))),
      ),
    ).toEqual([]);
  });

  test.each([
    ['jest-throw', 0, 2, 1],
    ['dev-021', 2000, 1, 0],
    ['dev-024', 0, 1, 0],
    ['dev-072', 1, 0, 1],
    ['dev-079', 13, 0, 0],
    ['dev-081', 1, 0, 1],
    ['dev-086', 1, 0, 0],
    ['nodetest-spec', 1, 1, 1],
    ['unittest', 1, 1, 0],
    ['go-test-v', 1, 1, 0],
    ['maven-test', 0, 1, 0],
    ['mocha', 1, 1, 0],
    ['rspec', 0, 1, 0],
    ['phpunit', 0, 1, 0],
  ])('counts the tests of %s', (id, passed, failed, skipped) => {
    expect(diagnose(recorded(id)).tests).toEqual({
      passed,
      failed,
      skipped,
      total: passed + failed + skipped,
    });
  });

  test('reports once what Nx prints twice', () => {
    const run = recorded('jest-throw');
    expect(diagnose({ ...run, output: run.output + run.output })).toEqual(diagnose(run));
  });

  test('says when a pipe has cut the cause off', () => {
    expect(diagnose(recorded('dev-022'))).toMatchObject({ failed: true, causeFound: false });
  });
});

describe('diagnostics', () => {
  const tsc = (...errors: string[]) =>
    diagnose({
      command: 'tsc',
      exitCode: 2,
      output: errors.map((error, index) => `a.ts(${index + 1},1): error ${error}`).join('\n'),
    });

  test('start with the error that others follow from', () => {
    const { diagnostics } = tsc(
      "TS7006: Parameter 'a' implicitly has an 'any' type.",
      "TS2307: Cannot find module 'zod'.",
    );
    expect(diagnostics.map(({ code }) => code)).toEqual(['TS2307', 'TS7006']);
  });

  test('keep a rare error among thousands of one kind, and count the rest', () => {
    const { diagnostics, omitted } = tsc(...Array<string>(3000).fill('TS1: Common.'), 'TS2: Rare.');
    expect(diagnostics[1]?.message).toBe('Rare.');
    expect(diagnostics.length + omitted).toBe(3001);
  });

  test('are at most 600 characters, and hold no secret', () => {
    const found = tsc(`TS1: ${'x'.repeat(580)} ${tokens[0]} ${'y'.repeat(5000)}`);
    expect(found.diagnostics[0]?.message).toHaveLength(600);
    expect(JSON.stringify(found)).not.toContain(tokens[0]?.slice(0, 8));
  });

  test('fall back on the last words of a program that never says "error"', () => {
    const { diagnostics } = diagnose({ command: './sync', exitCode: 3, output: 'quota is full\n' });
    expect(diagnostics).toEqual([{ message: 'quota is full' }]);
  });

  test.each([
    [
      './src/page.tsx:5:7\nType error: Bad type.',
      { file: 'src/page.tsx', line: 5, message: 'Type error: Bad type.' },
    ],
    [
      '│ Error: Bad argument\n│\n│   on main.tf line 3:',
      { file: 'main.tf', line: 3, message: 'Error: Bad argument' },
    ],
    ['A.cs(3,5): error CS0103: No name', { file: 'A.cs', line: 3, code: 'CS0103', message: 'No name' }],
    ['e: file:///app/Main.kt:3:5 Unresolved', { file: '/app/Main.kt', line: 3, message: 'Unresolved' }],
    ['  × No solution\n  ╰─▶ Because a needs b', { message: 'No solution\nBecause a needs b' }],
  ])('are read from the notation of %j', (output, root) => {
    expect(diagnose({ command: './run | tail', exitCode: 0, output }).diagnostics[0]).toMatchObject(root);
  });

  test('are empty when a run fails in silence', () => {
    expect(diagnose({ command: './sync', exitCode: 137, output: '' })).toMatchObject({
      diagnostics: [],
      causeFound: false,
      summary: 'Failed (runtime, killed): exit code 137, and no error in the output',
    });
  });
});
