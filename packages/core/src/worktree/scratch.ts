// Throwaway copies of a tree, for measuring. Unlike a pooled worktree they mostly share the origin's packages, by links.
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { askGit, git, listFolder, listGitFiles, treePath, unlessMissing, UsageError } from '#disk';
import { mirror } from './mirror';

const NEVER_COPIED = new Set(['node_modules', '.git', '.nx']);

/** Writes the files of a git ref to a new folder, and gives its commit. The repository is only read. */
export function copyCommit(root: string, ref: string, into: string): string {
  const commit = askGit(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
  if (!commit) throw new UsageError(`"${ref}" is not a commit of this repository. In CI, fetch it first.`);
  fs.mkdirSync(into, { recursive: true });
  const env = { GIT_INDEX_FILE: `${into}.index` };
  git(root, ['-c', 'core.splitIndex=false', 'read-tree', '--no-sparse-checkout', commit], { env });
  git(root, ['checkout-index', '--all', `--prefix=${into}/`], { env });
  fs.rmSync(env.GIT_INDEX_FILE);
  return commit;
}

/** Copies the files that git does not ignore, committed or not. */
export function copyWorkingTree(root: string, into: string): void {
  const listed = fs.existsSync(join(root, '.git')) ? listGitFiles(root, 'unignored') : [];
  const filter = (path: string) => !NEVER_COPIED.has(basename(path));
  fs.mkdirSync(into, { recursive: true });
  for (const path of listed.length > 0 ? listed : listFolder(root))
    unlessMissing(() =>
      fs.cpSync(join(root, path), join(into, path), { recursive: true, verbatimSymlinks: true, filter }),
    );
}

/** Gives a copy the origin's installed packages. One that is a folder of the workspace leads to the copy's own. */
export function linkPackages(origin: string, copy: string): void {
  for (const modules of listPackageFolders(copy)) linkEachPackage(origin, copy, modules);
}

/** For a copy that an agent works in, which could write through a link. */
export function copyPackages(origin: string, copy: string): void {
  for (const modules of listPackageFolders(copy)) {
    const stat = unlessMissing(() => fs.lstatSync(join(origin, modules)));
    if (stat?.isDirectory()) mirror({ origin, root: copy }, modules);
    // A folder that is itself a link would be mirrored as that link, which may lead nowhere from the copy.
    else linkEachPackage(origin, copy, modules);
  }
}

/** Where a tree may have a `node_modules`, innermost first. */
function listPackageFolders(root: string, folder = ''): string[] {
  const below = fs
    .readdirSync(join(root, folder), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !NEVER_COPIED.has(entry.name))
    .flatMap(({ name }) => listPackageFolders(root, join(folder, name)));
  return [...below, join(folder, 'node_modules')];
}

function linkEachPackage(origin: string, copy: string, modules: string): void {
  const names = listFolder(join(origin, modules)).flatMap((name) =>
    name.startsWith('@') ? listFolder(join(origin, modules, name)).map((inner) => join(name, inner)) : name,
  );
  for (const path of names.filter((name) => name !== '.cache').map((name) => join(modules, name))) {
    const real = unlessMissing(() => fs.realpathSync.native(join(origin, path)));
    if (!real || fs.existsSync(join(copy, path))) continue;
    const own = treePath(origin, real);
    const target = own === undefined || own.split('/').includes('node_modules') ? real : join(copy, own);
    fs.mkdirSync(dirname(join(copy, path)), { recursive: true });
    if (fs.statSync(real).isFile()) fs.copyFileSync(real, join(copy, path));
    else fs.symlinkSync(target, join(copy, path), 'junction');
  }
}
