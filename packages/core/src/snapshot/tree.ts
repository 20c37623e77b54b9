import { join, relative } from 'node:path';
import { checkVersion, treeFolder, treePath } from '#disk';
import { Coverage, type Policy } from './coverage';
import { Folders } from './folders';
import { Objects } from './objects';
import type { KnownRepository, RepositoryState } from './repository';
import { scan } from './scan';
import { loadScanCache, saveScanCache, type ScanCache } from './scan-cache';
import type { Pattern, Scope } from './scope';
import { Spared } from './spared';

const VERSION = 1;
const MOST_SCANS = 3;
const SAVED_EVERY = 32;
const DEFAULT_MAX_BYTES = 4 * 2 ** 30;

export interface Snapshot {
  id: string;
  /** The hash of the root folder. Equal trees have equal hashes. */
  tree: string;
  policy: Policy;
  ignored: string[];
  identities: string[];
  repositories: [folder: string, state: RepositoryState][];
}

interface SnapshotRequest {
  /** Cover what this earlier snapshot covered, whatever the ignore files say by now. */
  like?: Snapshot;
  /** With `like`: only this need be up to date. The rest may be as this `Tree` last saw it. */
  within?: Scope;
  ignoredGlobs?: Pattern[];
  maxBytes?: number;
}

/** A working tree and the store of its snapshots. */
export class Tree {
  readonly objects: Objects;
  readonly folders: Folders;
  private cache?: ScanCache;
  private unsaved = false;
  private scans = 0;
  /** The snapshot that `cache` is of, and the id of the one whose coverage it has. */
  private last?: { snapshot: Snapshot; like: string };

  /** A worktree is a `root` that shares the store of its `origin`. */
  constructor(
    readonly stateDir: string,
    readonly origin: string,
    readonly root = origin,
  ) {
    this.objects = new Objects(join(treeFolder(stateDir, origin), 'objects'));
    this.folders = new Folders(this.objects);
  }

  /** The snapshot is durable when this returns. It reads the user's repositories and never writes to them. */
  snapshot(request: SnapshotRequest = {}): Snapshot {
    for (let tries = 1; ; tries++) {
      const { snapshot, isTorn } = this.scan(request);
      if (!isTorn || tries === MOST_SCANS) return snapshot;
    }
  }

  /** The folders of the latest snapshot. */
  listFolders(): string[] {
    return [...(this.cache?.folders.keys() ?? [])];
  }

  /** It is torn if git changed a repository meanwhile: the files may be of one commit, and HEAD of another. */
  private scan({ like, within, ignoredGlobs = [], maxBytes = DEFAULT_MAX_BYTES }: SnapshotRequest) {
    const startedAt = Date.now();
    const { root, objects, folders, last } = this;
    const cacheKey = relative(this.origin, root);
    const cache = this.cache ?? loadScanCache(objects, cacheKey);
    const coverage = new Coverage(root, like?.policy.listed ?? ignoredGlobs, like && { ...like, folders });
    const spared = within && last && last.like === like?.id ? new Spared(within, last.snapshot) : undefined;
    try {
      const result = scan({
        root,
        objects,
        coverage,
        known: cache.folders,
        hidden: ['.git', treePath(root, this.stateDir) ?? ''],
        maxBytes: like ? Infinity : maxBytes,
        force: like !== undefined,
        spared,
      });
      const repositories = this.readRepositories(coverage, cache, like !== undefined);
      const content = {
        tree: result.tree,
        policy: coverage.policy,
        ignored: result.ignored,
        identities: result.identities,
        repositories: [...repositories].map(([folder, { state }]): [string, RepositoryState] => [
          folder,
          state,
        ]),
      };
      const id = objects.putJson({ version: VERSION, ...content });
      objects.flush();
      this.cache = { folders: result.folders, repositories };
      const moved = [...repositories].some(([folder, known]) => cache.repositories.get(folder) !== known);
      this.unsaved ||= result.fresh || moved;
      this.last = { snapshot: { id, ...content }, like: like?.id ?? id };
      // Saving takes time by the size of the whole tree, so a run of many scans saves only now and then.
      const isDue = ++this.scans <= SAVED_EVERY || this.scans % SAVED_EVERY === 0;
      if (this.unsaved && !spared && isDue) {
        saveScanCache(objects, cacheKey, this.cache);
        this.unsaved = false;
      }
      const isTorn =
        moved && [...coverage.repositories.values()].some((one) => one.hasWrittenIndexSince(startedAt));
      return { snapshot: this.last.snapshot, isTorn };
    } catch (error) {
      objects.discard();
      throw error;
    }
  }

  load(id: string): Snapshot {
    const { version, ...content } = this.objects.readJson<Omit<Snapshot, 'id'> & { version: number }>(id);
    checkVersion(version, VERSION, `Snapshot ${id}`);
    return { id, ...content };
  }

  /** The files of the latest snapshot that were written after a moment in time. */
  writtenSince(time: number): string[] {
    return [...(this.cache?.folders ?? [])].flatMap(([folder, { rows }]) =>
      rows
        .filter(([, type, , , changedAt]) => type !== 'folder' && (changedAt === 0 || changedAt > time))
        .map(([name]) => (folder ? `${folder}/${name}` : name)),
    );
  }

  private readRepositories(coverage: Coverage, cache: ScanCache, tolerant: boolean) {
    const repositories = new Map<string, KnownRepository>();
    for (const [folder, repository] of coverage.repositories) {
      try {
        repositories.set(folder, repository.read(this.objects, cache.repositories.get(folder)));
      } catch (error) {
        // A repository that a task broke has no state, which differs from its first and so gets restored.
        if (!tolerant) throw error;
      }
    }
    return repositories;
  }
}
