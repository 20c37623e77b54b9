import { mkdirSync, type Stats } from 'node:fs';
import { ancestorsOf, gitFolderOf, isWithin } from '#disk';
import { editsAmong } from '../snapshot/edits';
import type { Change, Entry } from '../snapshot/folders';
import { describeTakenBack, saveRescue } from '../snapshot/rescue';
import { isFileChange } from '../snapshot/restore';
import { splitByScope } from '../snapshot/run-changes';
import { Scope } from '../snapshot/scope';
import { productsOf } from '../snapshot/stale';
import { type Snapshot, Tree } from '../snapshot/tree';
import { writeChanges } from '../snapshot/write';
import type { RunTree } from './run-tree';
import type { Session } from './session';

const LARGEST_TEXT = 4 * 2 ** 20;

/** A state of the tree. Equal files give equal `content`. */
export interface SnapshotId {
  id: string;
  content: string;
}

interface ReadFile {
  content: Buffer;
  stats: Stats;
}

/** Lets a task try something, see what that changed, and take it back. */
export class TaskTree {
  constructor(
    private readonly session: Session,
    private readonly runTree: RunTree,
  ) {}

  /** The user's tree, or the copy. */
  get root(): string {
    return this.runTree.tree.root;
  }

  /** The user's tree. */
  get origin(): string {
    return this.runTree.tree.origin;
  }

  get isolated(): boolean {
    return this.runTree.isolated;
  }

  /** It lasts as long as the run. */
  takeSnapshot(): SnapshotId {
    const snapshot = this.runTree.checkpoints.freshen(this.runTree.snapshot());
    this.runTree.stopIfFilesReplaced(snapshot);
    const { id, tree } = snapshot;
    if (!this.session.state.snapshots.has(id)) this.session.mention({ type: 'snapshot-kept', snapshot: id });
    return { id, content: tree };
  }

  /** The tree that the run's checks began on. With `anew`, they begin only now. */
  atFirstCheck(options?: { anew: boolean }): Snapshot {
    return this.runTree.beginChecks(options);
  }

  /** Nobody else edits the tree, as in CI. */
  get isUnattended(): boolean {
    return this.runTree.isUnattended;
  }

  /** Runs something whose edits outside `writes` count against the run, where nobody else can have made them. */
  async answeringFor<T>(work: () => Promise<T>): Promise<T> {
    if (this.isolated || !this.isUnattended) return work();
    const before = this.takeSnapshot();
    try {
      return await work();
    } finally {
      this.runTree.noteStrays(this.edits(before, this.takeSnapshot()).outside);
    }
  }

  /** Of some changes outside `writes`, those that the run is known to have made. In a copy that is all. */
  straysAmong(outside: readonly Change[]): Change[] {
    return this.runTree.straysAmong(outside);
  }

  /** The files that differ, within the run's `writes` and outside. */
  edits(from: SnapshotId, to: SnapshotId): { inside: Change[]; outside: Change[] } {
    const { tree } = this.runTree;
    const all = tree.folders.diff(from.content, to.content);
    const { inside, outside } = splitByScope(all.filter(isFileChange), this.runTree.writes());
    return {
      inside: editsAmong(tree, inside, all),
      outside: editsAmong(tree, outside, all, { withIgnored: false }),
    };
  }

  /** The tree as the run found it. */
  get start(): SnapshotId {
    const { id, tree } = this.runTree.base;
    return { id, content: tree };
  }

  /** What the run has changed within its `writes` so far. It reads no more of the user's tree than that. */
  editsSoFar(): Change[] {
    const { id, tree } = this.runTree.snapshotOfWrites();
    return this.edits(this.start, { id, content: tree }).inside;
  }

  /** What a path held when the run began. */
  entryAtStart(path: string): Entry | undefined {
    return this.runTree.tree.folders.lookup(this.runTree.base.tree, path);
  }

  entryAt({ content }: SnapshotId, path: string): Entry | undefined {
    return this.runTree.tree.folders.lookup(content, path);
  }

  /** Adds paths to the run's `writes`: their changes are then in its patch, and its rollback takes them back. */
  claim(paths: readonly string[]): void {
    this.runTree.claim(paths);
  }

  /** A link's text is its target, and a very large file's is its hash. */
  text(entry: Entry | undefined): string | undefined {
    const { objects } = this.runTree.tree;
    if (!entry || entry.type === 'folder') return undefined;
    return objects.sizeOf(entry.hash) > LARGEST_TEXT ? entry.hash : objects.read(entry.hash).toString();
  }

  /** Brings back the run's own edits since a snapshot. Gives the rescue of what that replaced in the user's tree. */
  goTo(snapshot: SnapshotId, { quietly = false } = {}): string | undefined {
    const { runTree } = this;
    const current = runTree.snapshot();
    runTree.stopIfFilesReplaced(current);
    const changes = runTree.tree.folders.diff(snapshot.content, current.tree);
    const strays = runTree.straysAmong(changes).map(({ path }) => ({ base: path, exact: true }));
    const own = new Scope([...(this.session.state.header.guard?.writes ?? []), ...strays]);
    const inside = runTree.isolated ? changes : splitByScope(changes, own).inside;
    const { obstacles, rescue, restored } = runTree.takeBack({ inside, shared: new Set() }, current);
    if (obstacles[0]) throw { message: `${obstacles[0].path} could not be set back: ${obstacles[0].reason}` };
    if (rescue && restored.length > 0 && !runTree.isUnattended && !quietly)
      this.session.log('warn', describeTakenBack(restored, rescue));
    return rescue;
  }

  /** Whether the run's edits are taken out of the tree again, to be applied later. */
  get proposes(): boolean {
    return !!this.session.state.header.guard?.proposes;
  }

  /** Takes back, without a word, what a tool is known to have left behind. */
  discard(changes: Change[]): void {
    this.runTree.takeBack({ inside: changes, shared: new Set() }, this.runTree.snapshot());
  }

  /** Takes back some of the run's edits, and gives their rescue. It warns of paths that are not `expected`: they may be the user's. */
  takeBack(changes: Change[], { expected }: { expected: readonly string[] }): string | undefined {
    const { runTree } = this;
    const current = runTree.snapshot();
    runTree.stopIfFilesReplaced(current);
    const { obstacles, rescue, restored } = runTree.takeBack({ inside: changes, shared: new Set() }, current);
    if (obstacles[0]) throw { message: `${obstacles[0].path} could not be set back: ${obstacles[0].reason}` };
    const others = restored.filter((path) => !expected.some((own) => isWithin(own, path)));
    if (rescue && others.length > 0 && !runTree.isUnattended)
      this.session.log('warn', describeTakenBack(others, rescue));
    return rescue;
  }

  /** The outermost ignored paths that no snapshot covers, without the caches. */
  listIgnored(): string[] {
    return productsOf(this.runTree.snapshot());
  }

  /** Stores changes to ignored files as a rescue, and gives its id. */
  rescueIgnored(edits: readonly { path: string; before?: ReadFile; after?: ReadFile }[]): string {
    const { tree, rescuedIgnored } = this.runTree;
    const store = ({ content, stats }: ReadFile): Entry => {
      const hash = tree.objects.put(content);
      return stats.isSymbolicLink()
        ? { type: 'link', mode: 0, hash }
        : { type: 'file', mode: stats.mode & 0o7777, hash };
    };
    const changes = edits.map(({ path, before, after }) => ({
      path,
      before: before && store(before),
      after: after && store(after),
    }));
    tree.objects.flush();
    for (const path of edits.flatMap((edit) => [edit.path, ...ancestorsOf(edit.path)]))
      rescuedIgnored.add(path);
    return saveRescue(tree, this.session.runId, changes);
  }

  /** Whether the store still has the content of an entry. */
  holds({ hash }: Entry): boolean {
    return this.runTree.tree.objects.has(hash);
  }

  listFiles({ content }: SnapshotId): string[] {
    const all = this.runTree.tree.folders.diff(undefined, content);
    return all.flatMap(({ path, after }) =>
      after?.type === 'file' && gitFolderOf(path) === undefined ? path : [],
    );
  }

  /** Makes some changes, all or none: none if a file is not as they expect, since someone may have saved it. */
  put(changes: readonly Change[]): boolean {
    const { tree } = this.runTree;
    const current = this.runTree.snapshot().tree;
    if (changes.some(({ path, before }) => tree.folders.lookup(current, path)?.hash !== before?.hash))
      return false;
    const [obstacle] = writeChanges(tree, changes, { durable: false });
    if (obstacle) throw { message: `${obstacle.path} could not be written: ${obstacle.reason}` };
    return true;
  }

  /** All that differs, folders too. */
  changes(from: SnapshotId, to: SnapshotId): Change[] {
    return this.runTree.tree.folders.diff(from.content, to.content);
  }

  /** Each path that the tree had when the run began, as a change from nothing. */
  filesAtStart(): Change[] {
    return this.runTree.tree.folders.diff(undefined, this.runTree.base.tree);
  }

  /** Writes those to a new folder. */
  copyStart(into: string): void {
    const { stateDir, origin } = this.runTree.tree;
    mkdirSync(into, { recursive: true });
    const [obstacle] = writeChanges(new Tree(stateDir, origin, into), this.filesAtStart(), {
      durable: false,
    });
    if (obstacle) throw { message: `${obstacle.path} could not be copied: ${obstacle.reason}` };
  }
}
