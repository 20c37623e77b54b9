import { ignore, type Parser } from '../output/reader';

/** The name of a passing test may say anything, so no other rule gets to read it. */
export const passedTests: Parser = [
  ignore(
    /^(?:[✓✔√○↓▶] (?!\d+ |built in)|ok \d|# Subtest|\(pass\) |\[ +(?:OK|RUN) +\]|test \S+ .*\.\.\. (?:ok|ignored)$)/,
  ),
  { ...ignore(/^\S+ PASSED\b/), cues: [' PASSED'] },
];
