import { join } from 'node:path';
import { listFolder, messageOf, Refusal } from '#disk';
import { dropMarks } from '../patch/secret-places';
import type { NamedEdit } from '../snapshot/run-changes';
import { readRescue, rescuesOf } from '../snapshot/rescue';
import type { Tree } from '../snapshot/tree';
import { readRun } from './history';

/** Drops the stored contents that no run and no rescue needs, once they are more than this share of all. */
export function compact(tree: Tree, waste: number): void {
  const live = new Set<string>();
  const visited = new Set<string>();
  for (const id of listFolder(join(tree.stateDir, 'runs'))) {
    let run;
    try {
      run = readRun(tree.stateDir, id);
    } catch (cause) {
      throw new Refusal(`${messageOf(cause)} Snapshots stay while it may need them.`, { cause });
    }
    for (const snapshotId of run?.root === tree.origin ? run.state.snapshots : []) {
      const snapshot = tree.load(snapshotId);
      tree.folders.mark(snapshot.tree, live, visited);
      const git = snapshot.repositories.flatMap(([, { index, blobs }]) => [
        ...(index ? [index] : []),
        ...blobs,
      ]);
      for (const hash of [snapshotId, ...git]) live.add(hash);
    }
    for (const { named = [] } of run?.state.intervals ?? []) markSides(named, live);
    for (const edit of run?.state.open?.named?.edits.values() ?? [])
      markSides([edit, edit.ifUnwritten ?? edit], live);
  }
  for (const id of rescuesOf(tree)) markSides(readRescue(tree, id).changes, live);
  dropMarks(tree, live);
  tree.objects.compact(live, waste);
}

function markSides(changes: readonly NamedEdit[], live: Set<string>): void {
  for (const { before, after, beforeRun } of changes) {
    for (const entry of [before, after, beforeRun])
      if (entry && entry.type !== 'folder') live.add(entry.hash);
  }
}
