// How tools say that they stopped early, or left something out.

const TESTS_NOT_RUN = 'some tests did not run';
const OUTSIDE_TESTS = 'there is an error outside the tests';
const NOT_LOADED = 'a test file could not be run';

/** Each pattern matches from the start of a line's text. `$1` in its clause is its first group. */
const STOPS: [RegExp, string][] = [
  [/\[\d+ (?:characters|lines?) omitted\]/, 'a part of the output was omitted'],
  [/Diagnostics not shown: 1\b/, 'Biome left out 1 diagnostic'],
  [/Diagnostics not shown: (\d+)/, 'Biome left out $1 diagnostics'],
  [/[!⚠] File is too long to fit on the screen/, 'oxlint left out the errors of a file'],
  [
    /(?:\S+ )?(?:fatal error: )?too many errors|compilation terminated due to -fmax-errors/,
    'the compiler stopped at its limit of errors',
  ],
  [/\S+ note: \(Skipping most remaining errors/, 'mypy left out some errors'],
  [/Found \d.*\(errors prevented further checking\)/, 'mypy stopped before it had checked everything'],
  [/(?:\S+ ){0,3}Skipping build of project /, 'tsc skipped a project'],
  [/● Test suite failed to run|⎯+ Failed Suites |_+ ERROR collecting |ERROR \S+\.py(?: - |$)/, NOT_LOADED],
  [/(?:error: )?'test failed'$|FAIL\t.* \[(?:build|setup) failed\]/, NOT_LOADED],
  [/⎯+ (?:Unhandled Errors?|Startup Error) |\d+ errors? (?:was|were) not a part of any test/, OUTSIDE_TESTS],
  [/[#ℹ] (?:Error|Warning): (?:Test|A resource) .*asynchronous activity after/, OUTSIDE_TESTS],
  [/"(?:before|after) (?:all|each)" hook/, TESTS_NOT_RUN],
  [
    /Test Suites: .*\d+ of \d+ total|!+ (?:stopping after|Interrupted|KeyboardInterrupt|\S*Exit:)/,
    TESTS_NOT_RUN,
  ],
  [/\d+ (?:did not run|interrupted)$|Testing stopped early|[#ℹ] cancelled [1-9]|Bail out!/, TESTS_NOT_RUN],
  [/Tasks (?:not run because|stopped before they finished)/, 'Nx did not run some tasks'],
  [/g?make(?:\[\d+\])?: \*\*\* /, 'make stops at the first failure'],
  [/error: (?:doc)?test failed, to rerun/, 'cargo stops at the first failure'],
  [/\[INFO\] BUILD FAILURE/, 'Maven stops at the first failure'],
];
/** Vitest ends a count with the number of all tests or files, which after a bail is more than the sum. */
const VITEST_COUNT = /^\s*(?:Tests|Test Files) {2}(\d.*) \((\d+)\)$/;

const ANY_STOP = new RegExp(`^\\s*(?:${STOPS.map(([{ source }]) => source).join('|')}|Test)`);

/** It looks at every line, as a parser may have taken such a line for a part of an error. */
export function findStop(lines: string[]): string | undefined {
  for (const line of lines) {
    if (!ANY_STOP.test(line)) continue;
    if (hasUncountedTests(line)) return TESTS_NOT_RUN;
    for (const [pattern, clause] of STOPS) {
      const match = pattern.exec(line.trimStart());
      if (match?.index === 0) return clause.replace('$1', String(match[1]));
    }
  }
  return undefined;
}

function hasUncountedTests(line: string): boolean {
  const [, parts = '', all = 0] = VITEST_COUNT.exec(line) ?? [];
  const counted = parts.split('|').reduce((sum, part) => sum + parseInt(part, 10), 0);
  return counted < Number(all);
}
