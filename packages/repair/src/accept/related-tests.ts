import { posix } from 'node:path';
import { groupBy, listGitFiles } from '#disk';
import { isTestFile, type Scene, stemOf } from '#guard';

const MOST_TESTS = 6;

/** Finds the tests that are known to fail, and those named like a file, the nearest first. */
export function findTestsWith(
  root: string,
  read: (path: string) => string | undefined,
  failing: readonly string[] = [],
): Scene['testsOf'] {
  let byStem: Map<string, string[]> | undefined;
  return (path) => {
    byStem ??= indexTests(root);
    const distance = (test: string) => posix.relative(`/${path}`, `/${test}`).split('/').length;
    const nearest = (tests: readonly string[]) =>
      tests.toSorted((left, right) => distance(left) - distance(right)).slice(0, MOST_TESTS / 2);
    const tests = new Set([...nearest(failing), ...nearest(byStem.get(stemOf(path)) ?? [])]);
    return [...tests].map((test) => ({ path: test, text: read(test) ?? '' }));
  };
}

function indexTests(root: string): Map<string, string[]> {
  const paths = listGitFiles(root, 'unignored');
  return groupBy(
    paths.filter((path) => isTestFile({ path })),
    stemOf,
  );
}
