import { lstatSync, utimesSync } from 'node:fs';
import { onDisk, unlessMissing } from '#disk';
import { RunState } from '../journal/state';
import type { Snapshot } from '../snapshot/tree';
import { FolderWatch } from '../snapshot/watch';
import { RunTree } from './run-tree';

/** The snapshot after each task, from which a resume goes on. A task that changed nothing costs no scan. */
export class Checkpoints {
  private watch?: FolderWatch;
  /** The tree whose files were last given their new mtimes, since a checkpoint. */
  private freshened?: { checkpoint: string; tree: string };

  constructor(
    private readonly state: RunState,
    private readonly runTree: RunTree,
  ) {}

  hearChanges(): Promise<void> | undefined {
    return this.watch?.hear();
  }

  /** Gives the snapshot's id. Call `hearChanges` first. */
  take(): string {
    const { state, runTree } = this;
    if (state.open && this.watch?.isQuietIn(this.listFolders())) return state.open.checkpoint;
    this.close();
    const left = state.outline.length - Object.keys(state.results).length;
    // It begins before the scan, so that no change falls between the two.
    if (left > 1) this.watch = new FolderWatch(runTree.tree.root, this.listFolders());
    return this.freshen(runTree.snapshotOfWrites()).id;
  }

  /**
   * Nx and make take a file for unchanged if its mtime is, to the second, so one that `mv` or `cp -p` replaced could
   * pass a check on a stale result. Such a file is given a new mtime.
   */
  freshen(snapshot: Snapshot): Snapshot {
    const { tree } = this.runTree;
    const { open } = this.state;
    if (!open) return snapshot;
    const writes = this.runTree.writes();
    const { checkpoint } = open;
    const since = this.freshened?.checkpoint === checkpoint ? this.freshened : tree.load(checkpoint);
    this.freshened = { checkpoint, tree: snapshot.tree };
    const changes = tree.folders.diff(since.tree, snapshot.tree);
    // The run may be killed before its end.
    this.runTree.markSecrets(changes);
    for (const { path, before, after } of changes) {
      const isRewritten = before?.type === 'file' && after?.type === 'file' && before.hash !== after.hash;
      if (!isRewritten || !writes.contains(path)) continue;
      const file = onDisk(tree.root, path);
      const stat = lstatSync(file, { throwIfNoEntry: false });
      if (stat?.isFile() && stat.mtimeMs < stat.ctimeMs - 1000)
        unlessMissing(() => utimesSync(file, stat.atime, new Date()));
    }
    return snapshot;
  }

  close(): void {
    this.watch?.close();
    this.watch = undefined;
  }

  private listFolders(): string[] {
    const { runTree } = this;
    const folders = runTree.tree.listFolders();
    if (runTree.isolated) return folders;
    const writes = runTree.writes();
    return folders.filter((folder) => folder === '' || writes.leadsInto(folder) || writes.contains(folder));
  }
}
