import { lstatSync } from 'node:fs';
import { basename } from 'node:path';
import { onDisk } from '#disk';
import { nameSome } from '#terminal';
import { listDirty } from '../ownership/user-git';
import { reverseChanges } from '../snapshot/edits';
import type { Change } from '../snapshot/folders';
import { entryAt } from '../snapshot/on-disk';
import { saveRescue } from '../snapshot/rescue';
import { productsOf } from '../snapshot/stale';
import { type Snapshot, Tree } from '../snapshot/tree';
import { RunTree } from './run-tree';
import { Session } from './session';

/** A larger file is a build's product, and not something that a person wrote. */
const LARGEST_KEPT = 2 ** 20;

/**
 * A patch has no ignored files, so those that the tasks wrote in a copy would vanish with it. They are named. The
 * single files among them go to a rescue, and so does uncommitted work that the patch deletes, which may have been moved there.
 */
export function keepIgnoredOfCopy(session: Session, runTree: RunTree, final: Snapshot): void {
  const { tree, base } = runTree;
  const { runId } = session;
  const writes = runTree.writes();
  const known = new Set(base.ignored);
  const statOf = (path: string) => lstatSync(onDisk(tree.root, path), { throwIfNoEntry: false });
  const isWritten = (path: string) =>
    !known.has(path) || (statOf(path)?.isFile() && differsFromOrigin(tree, path));
  const paths = productsOf(final).filter(
    (path) => writes.contains(path) && basename(path) !== 'node_modules' && isWritten(path),
  );
  const deleted = findDeletedWork(runTree);
  // Checks leave their products in every copy. That is no news, unless a file may have gone into one.
  const named = paths.filter((path) => deleted.length > 0 || !runTree.wasMadeByChecks(path));
  if (named.length === 0) return;

  const files = named.flatMap((path): Change[] => {
    const stat = statOf(path);
    if (!stat?.isFile() || stat.size > LARGEST_KEPT || /\.(tsbuildinfo|log)$|cache$/.test(path)) return [];
    const after = {
      type: 'file',
      mode: stat.mode & 0o7777,
      hash: tree.objects.putFile(onDisk(tree.root, path), stat.size),
    } as const;
    return [{ path, before: entryAt(tree.origin, path), after }];
  });
  tree.objects.flush();
  const kept = [...files, ...reverseChanges(deleted)];
  const rescue = kept.length > 0 && saveRescue(tree, runId, kept);
  const way = rescue ? ` To get ${nameSome(kept.map(({ path }) => path))}: knack apply ${rescue}` : '';
  session.log(
    'warn',
    `Git ignores ${nameSome(named)}, which the run wrote in its copy, so that is not in your tree.${way}`,
  );
}

function findDeletedWork(runTree: RunTree): Change[] {
  const deleted = runTree.work().inside.filter(({ before, after }) => before?.type === 'file' && !after);
  if (deleted.length === 0 || runTree.base.repositories.length === 0) return deleted;
  const dirty = listDirty(runTree.tree.origin);
  return deleted.filter(({ path }) => dirty.has(path));
}

function differsFromOrigin({ root, origin }: Tree, path: string): boolean {
  return entryAt(root, path)?.hash !== entryAt(origin, path)?.hash;
}
