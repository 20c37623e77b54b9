import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { childOf, listFolder, treePath } from '#disk';
import type { Snapshot, Tree } from '../snapshot/tree';
import { followInCopy } from './ways-back';

/**
 * Why checks in a copy of this tree might not see the copy's code, or might write to the original. Gives
 * nothing if the copy can be faithful. With `setup`, the workflow takes on building a Python environment.
 */
export function whyNotMirrored(
  tree: Tree,
  snapshot: Snapshot,
  { setup, folder }: { setup: boolean; folder: string },
): string | undefined {
  const { origin } = tree;
  for (const path of snapshot.ignored) {
    if (!setup && existsSync(join(origin, path, 'pyvenv.cfg')))
      return `${path} is a Python environment, which points at this tree`;
    if (/^\.pnp\.c?js$/.test(basename(path)) && !setup)
      return `${path} is ignored, and packages resolve through it`;
    const link = basename(path) === 'node_modules' ? packageOutside(origin, path) : undefined;
    if (link) return `${link} links to a place outside the tree`;
  }
  const { VIRTUAL_ENV: active } = process.env;
  const isPython = ['pyproject.toml', 'setup.py'].some((name) => existsSync(join(origin, folder, name)));
  if (active && isPython && !setup)
    return `the Python environment ${active} is active, and may point at this tree`;
  if (existsSync(join(origin, 'package.json')) && !existsSync(join(origin, 'node_modules')) && !setup) {
    for (let above = dirname(origin); above !== dirname(above); above = dirname(above)) {
      if (existsSync(join(above, 'node_modules'))) return `packages resolve from ${above}, above the tree`;
    }
  }
  return firstUnfaithfulEntry(tree, snapshot.tree, '');
}

/** An install would write through a linked `node_modules`, and a relative link out would dangle. */
function packageOutside(origin: string, modules: string): string | undefined {
  if (lstatSync(join(origin, modules), { throwIfNoEntry: false })?.isSymbolicLink()) return modules;
  const within = (folder: string) => listFolder(join(origin, folder)).map((name) => childOf(folder, name));
  return within(modules)
    .flatMap((path) => (basename(path).startsWith('@') ? within(path) : path))
    .find((path) => {
      const link = join(origin, path);
      const target = lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()
        ? readlinkSync(link)
        : undefined;
      return (
        target !== undefined &&
        !isAbsolute(target) &&
        treePath(origin, resolve(dirname(link), target)) === undefined
      );
    });
}

function firstUnfaithfulEntry(tree: Tree, hash: string, folder: string): string | undefined {
  for (const [name, entry] of tree.folders.list(hash)) {
    const path = childOf(folder, name);
    const content = () => tree.objects.read(entry.hash).toString();
    let reason;
    if (entry.type === 'folder') {
      reason = name === '.git' ? undefined : firstUnfaithfulEntry(tree, entry.hash, path);
    } else if (entry.type === 'link') {
      const { leads } = followInCopy(tree.origin, { path, target: content() });
      if (leads !== 'as-in-origin')
        reason = `the link ${path} would lead ${leads === 'nowhere' ? 'nowhere' : 'back to this tree'}`;
    } else if (name === 'pyvenv.cfg') {
      reason = `${folder} is a Python environment, which points at this tree`;
    } else if (name === '.git' && (isAbsolute(content().replace('gitdir: ', '')) || !isOwnRepository(tree))) {
      reason = `${folder} keeps its git folder outside the tree`;
    }
    if (reason) return reason;
  }
  return undefined;
}

function isOwnRepository({ origin }: Tree): boolean {
  return existsSync(join(origin, '.git/modules'));
}
