import { type FSWatcher, statfsSync, watch } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { onDisk } from '#disk';

/** ext, XFS, Btrfs, tmpfs, overlay, ZFS and F2FS. On a shared or remote one, a write can go unannounced. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010];
/** Watches are the user's to share with their editor. */
const MOST_FOLDERS = 4000;

/**
 * Tells that nothing in some folders has changed, without reading them. It can only on Linux, whose kernel queues a
 * change before the call that made it returns. Anywhere else, and on any fault, it says that something may have.
 */
export class FolderWatch {
  private readonly watchers: FSWatcher[] = [];
  private readonly folders: Set<string>;
  private isQuiet = false;

  constructor(root: string, folders: readonly string[]) {
    this.folders = new Set(folders);
    if (process.platform !== 'linux' || folders.length > MOST_FOLDERS) return;
    try {
      if (!LOCAL_FILE_SYSTEMS.includes(statfsSync(root).type)) return;
      const onChange = () => this.close();
      for (const folder of folders)
        this.watchers.push(
          watch(onDisk(root, folder), { persistent: false }, onChange).on('error', onChange),
        );
      this.isQuiet = true;
    } catch {
      // A folder has gone, or the system allows no more watches.
      this.close();
    }
  }

  /** Whether it watches all of these folders, and has heard of no change. Call `hear` first. */
  isQuietIn(folders: readonly string[]): boolean {
    return this.isQuiet && folders.every((folder) => this.folders.has(folder));
  }

  /** Two turns of the event loop have a reading of the kernel's queue between them. */
  async hear(): Promise<void> {
    await nextTurn();
    await nextTurn();
  }

  close(): void {
    this.isQuiet = false;
    for (const watcher of this.watchers.splice(0)) watcher.close();
  }
}
