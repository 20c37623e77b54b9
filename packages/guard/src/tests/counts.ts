import type { TestCounts } from '#diagnose';

/** Why a check that passes now has asked less than before, by the tests that it ran. */
export function lostTests(
  before: TestCounts | undefined,
  after: TestCounts | undefined,
  output: string,
): string | undefined {
  const [ran, runs] = [before, after].map((counts) => counts && counts.passed + counts.failed);
  if (!ran) return undefined;
  if (runs) return runs < ran ? `ran ${ran} tests before, and runs ${runs} now` : undefined;
  // Some scripts print counts only when they fail.
  const none = runs === 0 || /\b(?:no|0) tests?\b/i.test(output) || (before?.passed ?? 0) > 0;
  return none ? 'ran tests before, and runs none now' : undefined;
}
