import { mkdirSync } from 'node:fs';
import type { Change, Entry } from '../snapshot/folders';
import { isFileChange, restoreFiles } from '../snapshot/restore';
import { editsAmong, splitByScope } from '../snapshot/run-changes';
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

/** Lets a task try something, see what that changed, and take it back. */
export class TaskTree {
  constructor(
    private readonly session: Session,
    private readonly guard: RunTree,
  ) {}

  /** The user's tree, or the copy. */
  get root(): string {
    return this.guard.tree.root;
  }

  /** The user's tree. */
  get origin(): string {
    return this.guard.tree.origin;
  }

  get isolated(): boolean {
    return this.guard.isolated;
  }

  /** It lasts as long as the run. */
  takeSnapshot(): SnapshotId {
    const { id, tree } = this.guard.checkpoint(this.guard.snapshot());
    if (!this.session.state.snapshots.has(id)) this.session.mention({ type: 'snapshot-kept', snapshot: id });
    return { id, content: tree };
  }

  /** The tree as the last task left it, without another look. Outside `writes` it may be as the run found it. */
  atLastTask(): Snapshot {
    const { tree, base } = this.guard;
    return tree.load(this.session.state.open?.checkpoint ?? base.id);
  }

  /** The files that differ, within the run's `writes` and outside. */
  edits(from: SnapshotId, to: SnapshotId): { inside: Change[]; outside: Change[] } {
    const { tree } = this.guard;
    const changes = editsAmong(tree, tree.folders.diff(from.content, to.content));
    return splitByScope(changes.filter(isFileChange), this.guard.writes());
  }

  /** The tree as the run found it. */
  get start(): SnapshotId {
    const { id, tree } = this.guard.base;
    return { id, content: tree };
  }

  /** What the run has changed within its `writes` so far. It reads no more of the user's tree than that. */
  editsSoFar(): Change[] {
    const { id, tree } = this.guard.snapshotOfWrites();
    return this.edits(this.start, { id, content: tree }).inside;
  }

  /** What a path held when the run began. */
  entryAtStart(path: string): Entry | undefined {
    return this.guard.tree.folders.lookup(this.guard.base.tree, path);
  }

  /** Adds paths to the run's `writes`: their changes are then in its patch, and its rollback takes them back. */
  claim(paths: readonly string[]): void {
    const added = paths.filter((path) => !this.session.state.claimed.includes(path));
    if (added.length === 0) return;
    this.session.record({ type: 'writes-widened', paths: added });
    this.session.commit();
  }

  /** A link's text is its target, and a very large file's is its hash. */
  text(entry: Entry | undefined): string | undefined {
    const { objects } = this.guard.tree;
    if (!entry || entry.type === 'folder') return undefined;
    return objects.sizeOf(entry.hash) > LARGEST_TEXT ? entry.hash : objects.read(entry.hash).toString();
  }

  /** Brings the run's `writes`, or all of a copy, to a mark. Gives the rescue of what that replaced in the user's tree. */
  goTo(mark: SnapshotId): string | undefined {
    const { tree, isolated } = this.guard;
    const current = this.guard.snapshot();
    const changes = tree.folders.diff(mark.content, current.tree);
    const inside = isolated ? changes : splitByScope(changes, this.guard.writes()).inside;
    const request = { runId: this.session.runId, current, rescue: !isolated };
    const { obstacles, rescue } = restoreFiles(tree, { inside, shared: new Set() }, request);
    if (obstacles[0]) throw { message: `${obstacles[0].path} could not be set back: ${obstacles[0].reason}` };
    return rescue;
  }

  /** Each path that the tree had when the run began, as a change from nothing. */
  filesAtStart(): Change[] {
    return this.guard.tree.folders.diff(undefined, this.guard.base.tree);
  }

  /** Writes those to a new folder. */
  copyStart(into: string): void {
    const { stateDir, origin } = this.guard.tree;
    mkdirSync(into, { recursive: true });
    const [obstacle] = writeChanges(new Tree(stateDir, origin, into), this.filesAtStart(), {
      durable: false,
    });
    if (obstacle) throw { message: `${obstacle.path} could not be copied: ${obstacle.reason}` };
  }
}
