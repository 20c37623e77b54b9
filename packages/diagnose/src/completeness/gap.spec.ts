import { completenessRuns, failedRun, recorded } from '../../test/runs';
import { tokens } from '../../test/secrets';
import { diagnose } from '../diagnose';

const TYPE_ERROR = "src/a.ts(1,1): error TS2304: Cannot find name 'old'.\n";
const gapOf = (output: string, command = 'node check.js') => diagnose({ command, exitCode: 1, output }).gap;

test.each(completenessRuns)('knows whether the list of $id is complete', (run) => {
  expect(diagnose(run).complete).toBe(run.complete);
});

test('a pass is complete', () => {
  expect(diagnose({ command: 'tsc', exitCode: 0, output: '' }).complete).toBe(true);
});

test('a run without a verdict is not complete', () => {
  expect(diagnose({ command: 'jest > /dev/null; true', exitCode: 0, output: '' }).complete).toBe(false);
});

test.each([null, 124, 137])('exit code %s leaves a gap', (exitCode) => {
  expect(diagnose({ command: 'tsc', exitCode, output: TYPE_ERROR }).gap).toMatch(/killed or timed out/);
});

test('our own limit leaves a gap', () => {
  expect(diagnose(failedRun('tsc'), undefined, { most: 2 }).gap).toBe('there are more than 2 errors');
});

test("Biome's cap says how many errors it left out", () => {
  expect(diagnose(failedRun('biome-cap'))).toMatchObject({ omitted: 5, gap: 'Biome left out 5 diagnostics' });
});

test.each(['jest --bail', 'jest -b', 'vitest run --bail=1', 'pytest -xq'])('%s leaves a gap', (command) => {
  expect(gapOf(failedRun('jest').output, command)).toMatch(/stops \w+ at a failure/);
});

describe('totals', () => {
  const { output: eslint } = failedRun('eslint');
  const { output: jestOutput } = failedRun('jest');

  test('that exceed what was read leave a gap', () => {
    expect(gapOf(eslint.replace('(1 error', '(3 errors'))).toMatch(/counts 2 errors more/);
  });

  test('of tests that exceed what was read leave a gap', () => {
    expect(gapOf(jestOutput.replace('3 failed', '4 failed'))).toMatch(/counts 1 error more/);
  });

  test('that come before their list are compared too', () => {
    expect(gapOf(failedRun('node24-spec').output.replace('fail 4', 'fail 5'))).toMatch(/counts 1 error more/);
  });

  test('may be printed twice', () => {
    expect(
      gapOf(`${eslint}\n✖ 3 problems (1 error, 2 warnings)\nLint errors found in the listed files.`),
    ).toBe(undefined);
  });

  test('may be printed twice with their errors', () => {
    expect(gapOf(jestOutput + jestOutput)).toBeUndefined();
  });

  test('must close a list of failed tests', () => {
    expect(gapOf(jestOutput.slice(0, jestOutput.indexOf('Test Suites')))).toBe('the tests have no total');
  });

  test('answer for no line after them', () => {
    expect(gapOf(`${eslint}\nmissing translation in b.js`)).toMatch(/not understood: missing translation/);
  });

  test('are not put in doubt by a table of coverage', () => {
    expect(gapOf(`${failedRun('vitest').output}\n errors.ts |  50 |  100 |  50 | 3`)).toBeUndefined();
  });

  test("count Go's test that failed without a word", () => {
    expect(gapOf(`--- FAIL: TestMute (0.00s)\n${recorded('go-test').output}`)).toMatch(/counts 1 error more/);
  });
});

describe('without totals', () => {
  test.each([TYPE_ERROR, `Checking types...\n${TYPE_ERROR}`, 'src/a.js:3: trailing space\n'])(
    '%j is complete',
    (output) => {
      expect(gapOf(output)).toBeUndefined();
    },
  );

  test.each([
    ['[5000 characters omitted]', /was omitted/],
    ['missing translation in b', /not understood/],
    ['b.js has a TODO', /not understood/],
    ['b.js:3: trailing space', /not understood/],
    ['... and 5 more', /not understood/],
    ['FAIL b.test.js', /not understood/],
    ['error: the lockfile is stale', /no place/],
    ['fatal error: too many errors emitted, stopping now [-ferror-limit=]', /limit of errors/],
    ['./a.go:9:2: too many errors', /limit of errors/],
    ['Found 1 error in 1 file (errors prevented further checking)', /mypy stopped/],
    ['✘ [ERROR] Could not resolve "gone"\n\n    src/a.ts:1:7:', /a build stops/],
    ['/repo/a.js:1\nthrow new Error("no");\n^\n\nError: no\n    at /repo/a.js:1:7', /a crash/],
    ['make: *** [Makefile:2: check] Error 2', /make stops/],
  ])('an error followed by %j is not complete', (rest, gap) => {
    expect(gapOf(TYPE_ERROR + rest)).toMatch(gap);
  });

  test('guesses are not complete', () => {
    expect(gapOf('missing translation in a.js\nTranslation check failed.')).toMatch(
      /no error was recognised/,
    );
  });

  test('a list of files below an echoed command is complete', () => {
    expect(gapOf('$ prettier -l src\nsrc/a.js\nsrc/b.js', 'yarn format')).toBeUndefined();
  });

  test('a gap holds no secret', () => {
    expect(gapOf(`${TYPE_ERROR}refused ${tokens[0]}`)).not.toContain(tokens[0]);
  });
});

describe('warnings', () => {
  const count = (command: string, behind?: string[]) =>
    diagnose({ ...failedRun('eslint'), command, behind }).diagnostics.length;

  test('over the limit are errors, also beside an error', () => {
    expect(count('npm run lint', ['eslint --max-warnings 1 src'])).toBe(3);
  });

  test('within the limit are no errors', () => {
    expect(count('eslint --max-warnings=2 src')).toBe(1);
  });

  test.each([
    ['biome-warnings', 3],
    ['oxlint-warnings', 2],
    ['oxlint-max', 2],
  ])('are errors in %s', (id, errors) => {
    expect(diagnose(failedRun(id)).diagnostics).toHaveLength(errors);
  });

  test('that --quiet hides leave a gap', () => {
    expect(gapOf(failedRun('eslint').output, 'eslint --quiet --max-warnings 0')).toMatch(/--quiet hides/);
  });
});
