import { posix } from 'node:path';
import { ancestorsOf, childOf, gitFolderOf, isWithin, parentOf } from '#disk';
import type { Change } from './folders';
import { IgnoreRules } from './ignore-rules';
import { Tree } from './tree';

const PACKAGES = /(^|\/)node_modules(\/|$)/;

/**
 * The changes that a person would call edits. They leave out a nested repository's bookkeeping, and what tools leave
 * behind in folders that the run's own ignore rules hide: packages, and a cache that ignores itself. Any other new
 * file is an edit though it is ignored now, since it may be the only copy of something. `all` are the run's changes.
 */
export function editsAmong(
  tree: Tree,
  changes: readonly Change[],
  all = changes,
  { withIgnored = true } = {},
): Change[] {
  const ignoreFiles = new Map<string, string>();
  for (const { path, after } of all) {
    if (after?.type === 'file' && posix.basename(path) === '.gitignore') {
      ignoreFiles.set(parentOf(path), tree.objects.read(after.hash).toString());
    }
  }
  const outerFirst = [...ignoreFiles].sort(([a], [b]) => a.length - b.length);
  const rules = outerFirst.reduce((outer, [folder, text]) => outer.with(folder, text), IgnoreRules.none);
  const caches = [...ignoreFiles.keys()].filter((folder) =>
    rules.ignores(childOf(folder, '.gitignore'), false),
  );
  const replaced = new Set(all.map(({ before }) => before?.type === 'file' && before.hash));

  function isHidden({ path, before, after }: Change): boolean {
    if (gitFolderOf(path) !== undefined) return true;
    if (before || !rules.ignores(path, after?.type === 'folder')) return false;
    if (!withIgnored || PACKAGES.test(path)) return true;
    const wasMoved = after?.type === 'file' && replaced.has(after.hash);
    return !wasMoved && caches.some((folder) => isWithin(folder, path));
  }
  const hidden = new Set(changes.filter(isHidden));
  const holdsHidden = new Set([...hidden].flatMap(({ path }) => ancestorsOf(path)));
  const shown = changes.filter((change) => !hidden.has(change));
  const holdsShown = new Set(shown.flatMap(({ path }) => (holdsHidden.has(path) ? [] : ancestorsOf(path))));
  return shown.filter(({ path, before }) => before || !holdsHidden.has(path) || holdsShown.has(path));
}

export function reverseChanges(changes: readonly Change[]): Change[] {
  return changes.map(({ path, before, after }) => ({ path, before: after, after: before }));
}
