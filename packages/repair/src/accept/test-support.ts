// Code that only tests use is a helper of theirs, whatever it is called, unless it is what they test.
import { posix } from 'node:path';
import { ancestorsOf, listGitFiles, listPaths } from '#disk';
import { isLikeSupport, isTestFile, type Scene, stemOf } from '#guard';

const MANIFESTS = ['package.json', 'project.json'];
const CODE = ['*.ts', '*.tsx', '*.js', '*.jsx', '*.mjs', '*.cjs', '*.vue', '*.svelte'];
/** Each file that is asked about costs a search of the tree. */
const MOST_SEARCHES = 20;

type Read = (path: string) => string | undefined;

/** It tells a file that is named like a helper, and the files of a project that has no tests of its own. */
export function matchTestSupport(
  root: string,
  read: Read,
  failing: readonly string[],
): Scene['isOnlyForTests'] {
  const known = new Map<string, boolean>();
  const remember = (key: string, ask: () => boolean) => {
    if (!known.has(key) && known.size < MOST_SEARCHES) known.set(key, ask());
    return known.get(key) === true;
  };
  const listUsers = (words: string[], except: string) =>
    listPaths(root, ['grep', '-z', '-l', '-F', '--untracked', '-f', '-', '--', ...CODE, `:!${except}`], {
      input: words.join('\n'),
    });
  const isOfTests = (path: string) => isTestFile({ path }) || /\.config\.\w+$/.test(path);

  const isHelperFile = (path: string) => {
    const stem = stemOf(path) === 'index' ? posix.basename(posix.dirname(path)) : stemOf(path);
    const users = listUsers(
      ["'", '"', '.'].map((end) => `/${stem}${end}`),
      path,
    );
    return users.length > 0 && users.every((user) => isOfTests(user) && stemOf(user) !== stem);
  };
  const isHelperProject = (folder: string) => {
    const name = /"name"\s*:\s*"([^"]+)"/.exec(read(`${folder}/package.json`) ?? '')?.[1];
    const byPath = ['/', "'", '"'].map((end) => `/${posix.basename(folder)}${end}`);
    const users = listUsers([...byPath, ...(name ? [`'${name}`, `"${name}`] : [])], folder);
    const hasTests = listGitFiles(root, 'tracked', [folder]).some((path) => isTestFile({ path }));
    return (
      !hasTests &&
      users.every(isOfTests) &&
      users.some((user) => failing.includes(user) && testsItsProject(user, read))
    );
  };
  return (path) => {
    if (isLikeSupport(path) && remember(path, () => isHelperFile(path))) return true;
    const folder = failing.length > 0 ? findProject(path, read) : undefined;
    return folder !== undefined && remember(folder, () => isHelperProject(folder));
  };
}

function findProject(path: string, read: Read): string | undefined {
  return ancestorsOf(path).find((folder) =>
    MANIFESTS.some((name) => read(posix.join(folder, name)) !== undefined),
  );
}

function testsItsProject(test: string, read: Read): boolean {
  const specifiers = read(test)?.match(/(?<=['"])\.[^'"]*(?=['"])/g) ?? [];
  const project = findProject(test, read);
  return specifiers.some(
    (specifier) => findProject(posix.join(posix.dirname(test), specifier, 'any'), read) === project,
  );
}
