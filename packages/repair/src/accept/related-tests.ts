import { posix } from 'node:path';
import { ancestorsOf, listPaths } from '#disk';
import { isTestFile, type Scene, stemOf } from '#guard';

const MOST_TESTS = 6;
const MANIFESTS = ['package.json', 'project.json'];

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

/** Tells the files of a project that has no tests, that only tests use, and that a failing test uses beside its own project's code. */
export function matchTestProjects(
  root: string,
  read: (path: string) => string | undefined,
  failing: readonly string[],
): Scene['isOnlyForTests'] {
  const known = new Map<string, boolean>();
  const findProject = (path: string) =>
    ancestorsOf(path).find((folder) =>
      MANIFESTS.some((name) => read(posix.join(folder, name)) !== undefined),
    );
  const isForTests = (folder: string) => {
    const name = /"name"\s*:\s*"([^"]+)"/.exec(read(`${folder}/package.json`) ?? '')?.[1];
    const words = [
      `/${posix.basename(folder)}/`,
      `/${posix.basename(folder)}'`,
      `/${posix.basename(folder)}"`,
      ...(name ? [`'${name}`, `"${name}`] : []),
    ];
    const code = [
      '*.ts',
      '*.tsx',
      '*.js',
      '*.jsx',
      '*.mjs',
      '*.cjs',
      '*.vue',
      '*.svelte',
      `:!${folder}`,
      ':!*.config.*',
    ];
    const grep = ['grep', '-z', '-l', '-F', '--untracked', '-f', '-', '--', ...code];
    const users = listPaths(root, grep, { input: words.join('\n') });
    const hasSubject = (test: string) =>
      [...(read(test) ?? '').matchAll(/['"](\.[^'"]*)['"]/g)].some(
        ([, specifier]) =>
          findProject(posix.join(posix.dirname(test), String(specifier), 'any')) === findProject(test),
      );
    const hasTests = listPaths(root, ['ls-files', '-z', '--', folder]).some((path) => isTestFile({ path }));
    return (
      !hasTests &&
      users.every((path) => isTestFile({ path })) &&
      users.some((path) => failing.includes(path) && hasSubject(path))
    );
  };
  return (path) => {
    const folder = failing.length > 0 ? findProject(path) : undefined;
    if (!folder) return false;
    if (!known.has(folder)) known.set(folder, isForTests(folder));
    return known.get(folder) === true;
  };
}

function indexTests(root: string): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const path of listPaths(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']))
    if (isTestFile({ path }) && !index.get(stemOf(path))?.push(path)) index.set(stemOf(path), [path]);
  return index;
}
