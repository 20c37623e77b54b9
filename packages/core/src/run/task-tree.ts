import { existsSync, mkdirSync, type Stats } from 'node:fs';
import { ancestorsOf, gitFolderOf, isWithin, onDisk } from '#disk';
import { joinChanges } from '../patch/rebase';
import { editsAmong, reverseChanges } from '../snapshot/edits';
import type { Change, Entry } from '../snapshot/folders';
import { findNewlyExcluded } from '../snapshot/newly-excluded';
import { describeTakenBack, saveRescue } from '../snapshot/rescue';
import { isFileChange } from '../snapshot/restore';
import { splitByScope } from '../snapshot/run-changes';
import { isLinkMode } from '../snapshot/scan';
import { productsOf } from '../snapshot/stale';
import { type Snapshot, Tree } from '../snapshot/tree';
import { writeChanges } from '../snapshot/write';
import type { TaskContext } from '../task';
import { type CopyRequest, moveContext, openSideCopy } from './side-copy';
import { extendContext } from './context';
import type { Landing } from './named-edits';
import type { RunTree } from './run-tree';
import type { Session } from './session';

const LARGEST_TEXT = 4 * 2 ** 20;

/** A state of the tree. Equal files give equal `content`. */
export interface SnapshotId {
  id: string;
  content: string;
}

export interface SideCopy {
  tree: TaskTree;
  /** The ignored paths that are links to the user's. */
  linked: string[];
  /** The same context in the same folder of the copy. */
  enter(context: TaskContext): TaskContext;
  /** The copy's next use gets the user's packages anew. */
  forgetPackages(): void;
  release(): void;
}

interface ReadFile {
  content: Buffer;
  stats: Pick<Stats, 'mode'>;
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

  /** The user's tree, and where its state is kept. */
  get place(): { stateDir: string; root: string } {
    return { stateDir: this.runTree.tree.stateDir, root: this.origin };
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
    if (this.namesEdits && !this.runTree.named.isCapturing)
      return this.runTree.work().inside.filter(isFileChange);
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

  /** Whether only the edits that this task names are the run's. All else that changes is then the user's. */
  get namesEdits(): boolean {
    return this.runTree.named.isOn;
  }

  /** Makes changes, around what has been saved since they were drawn up. Where both touch a line, the save wins. */
  land(changes: readonly Change[]): Landing {
    return this.runTree.named.land(changes);
  }

  /** Takes back changes that were made, and leaves what has been saved since. Those that may hold a save go to a rescue. */
  revert(changes: readonly Change[], { mayHoldSaves = false } = {}): string | undefined {
    const { runTree, session } = this;
    const isRescued = mayHoldSaves && !this.isolated && !this.isUnattended && changes.some(isFileChange);
    const rescue = isRescued ? saveRescue(runTree.tree, session.runId, [...changes]) : undefined;
    const isUsers = mayHoldSaves ? runTree.matchUserGit() : undefined;
    const { landed, obstacle } = this.land(reverseChanges(changes.filter(({ path }) => !isUsers?.(path))));
    if (obstacle) throw new Error(obstacle);
    const paths = landed.filter(isFileChange).map(({ path }) => path);
    if (rescue && paths.length > 0) session.log('warn', describeTakenBack(paths, rescue));
    return rescue;
  }

  /** Changes in the order in which they were made, as one for each path. */
  join(changes: readonly Change[]): Change[] {
    return joinChanges(this.runTree.tree.objects, changes);
  }

  /** Takes some changes out of the tree, and gives the id by which `knack apply` makes them again. */
  holdApart(changes: readonly Change[]): string {
    const rescue = saveRescue(this.runTree.tree, this.session.runId, [...changes]);
    this.revert(changes);
    return rescue;
  }

  /** Gives a function that lists what the run has changed since this call. */
  trackEdits(): () => Change[] {
    const { log } = this.runTree.named;
    const start = log.length;
    if (this.namesEdits) return () => this.join(log.slice(start));
    const before = this.takeSnapshot();
    return () => this.changesOfRun(before, this.takeSnapshot());
  }

  /** Whether the run has any edit in the tree. */
  get hasEdits(): boolean {
    if (this.namesEdits) this.runTree.named.reconcile(this.runTree.snapshot());
    return this.editsSoFar().length > 0;
  }

  mayWrite(path: string): boolean {
    return this.runTree.writes().contains(path);
  }

  /** Names changes that are in the tree as the task's. */
  adopt(changes: readonly Change[]): void {
    this.runTree.named.adopt(changes);
  }

  /** Runs something that edits the tree itself. All that changes meanwhile within `writes`, or within `only`, is taken for its doing. */
  async capture<T>(work: () => Promise<T>, only?: string[]): Promise<T> {
    const { runTree } = this;
    if (!this.namesEdits || runTree.named.isCapturing) return work();
    runTree.named.beginCapture(runTree.snapshot(), only);
    try {
      return await work();
    } finally {
      runTree.named.endCapture(runTree.snapshot());
    }
  }

  /** The changes between two snapshots that the run answers for, with their folders. */
  changesOfRun(from: SnapshotId, to: SnapshotId): Change[] {
    const { runTree } = this;
    const changes = this.changes(from, to);
    const strays = new Set(runTree.straysAmong(changes).map(({ path }) => path));
    return editsAmong(runTree.tree, splitByScope(changes, runTree.writes(), strays).inside, changes);
  }

  /** Gives files new texts, as changes that are yet to be made. */
  rewrite(texts: readonly { path: string; before?: Entry; text: string }[]): Change[] {
    const { objects } = this.runTree.tree;
    const changes = texts.flatMap(({ path, before, text }): Change[] => {
      const after: Entry = {
        type: 'file',
        mode: before?.mode ?? 0o644,
        hash: objects.put(Buffer.from(text)),
      };
      const folders = before
        ? []
        : ancestorsOf(path).filter((folder) => !existsSync(onDisk(this.root, folder)));
      const folder: Entry = { type: 'folder', mode: 0o755, hash: '' };
      return [...folders.map((missing) => ({ path: missing, after: folder })), { path, before, after }];
    });
    objects.flush();
    return changes;
  }

  /** A copy of the tree as it stands, for a program to edit while the user goes on typing. */
  async openCopy(request: CopyRequest): Promise<SideCopy> {
    const { runTree } = this;
    const { tree: copy, ...opened } = await openSideCopy(runTree.tree, runTree.snapshot(), request);
    const tree = runTree.forCopy(copy);
    return { ...opened, tree, enter: (context) => extendContext(moveContext(context, copy), { tree }) };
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

  /** The outermost ignored paths that no snapshot covers, without the caches. Git's private excludes have `hidden` some during the run. */
  listIgnored(): { paths: string[]; hidden: string[] } {
    const snapshot = this.runTree.snapshot();
    return { paths: productsOf(snapshot), hidden: findNewlyExcluded(this.root, this.runTree.base, snapshot) };
  }

  /** Stores changes to ignored files as a rescue, and gives its id. */
  rescueIgnored(edits: readonly { path: string; before?: ReadFile; after?: ReadFile }[]): string {
    const { tree, rescuedIgnored } = this.runTree;
    const store = ({ content, stats }: ReadFile): Entry => {
      const hash = tree.objects.put(content);
      return isLinkMode(stats.mode)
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
