// While a task names its edits, whatever else changes in the tree is the user's, and no rollback touches it.
import { isWithin } from '#disk';
import { nameSome } from '#terminal';
import { changesDuring } from '../journal/edits';
import { joinChange, rebaseChange } from '../patch/rebase';
import { type Change, sameEntry } from '../snapshot/folders';
import { wasSavedSince } from '../snapshot/on-disk';
import { isFileChange } from '../snapshot/restore';
import { type NamedEdit, splitByScope } from '../snapshot/run-changes';
import type { Snapshot } from '../snapshot/tree';
import { writeChanges } from '../snapshot/write';
import type { RunTree } from './run-tree';
import type { Session } from './session';

export interface Landing {
  /** What was written. */
  landed: Change[];
  /** The files in which a save has won over some of the changes. */
  overruled: string[];
  /** Why a path could not be written. The others were. */
  obstacle?: string;
}

export class NamedEdits {
  /** All that this process has made or adopted, in order. */
  readonly log: Change[] = [];

  constructor(
    private readonly session: Session,
    private readonly runTree: RunTree,
  ) {}

  get isOn(): boolean {
    return this.named !== undefined;
  }

  /** All that changes within `writes` is the task's for now. */
  get isCapturing(): boolean {
    return this.named?.capturesFrom !== undefined;
  }

  /** Writes changes that were made elsewhere, around what has been saved since. */
  land(changes: readonly Change[]): Landing {
    const { tree } = this.runTree;
    const current = this.runTree.snapshot();
    this.runTree.stopIfFilesReplaced(current);
    const overruled = new Set<string>();
    const steps = changes.flatMap((change): Change[] => {
      const { path } = change;
      const before = tree.folders.lookup(current.tree, path);
      const { entry, isOverruled } = rebaseChange(tree.objects, change, before);
      if (isOverruled && isFileChange(change)) overruled.add(path);
      return sameEntry(before, entry) ? [] : [{ path, before, after: entry }];
    });
    tree.objects.flush();

    // The journal comes first, or a kill would leave an edit that passes for the user's.
    if (!this.isCapturing)
      this.add(steps, { isUnwritten: true, isInGit: this.runTree.matchUserGit(current) });
    const late = new Set(steps.filter(({ path, before }) => wasSavedSince(tree.root, path, before)));
    const due = steps.filter((step) => !late.has(step));
    const obstacles = writeChanges(tree, due, { durable: false });
    const landed = due.filter((step) => !obstacles.some(({ path }) => path === step.path));
    this.confirm(landed);
    if (!this.isCapturing) this.note(landed);
    for (const { path } of late) overruled.add(path);
    const obstacle = obstacles.map(({ path, reason }) => `${path} could not be written: ${reason}`).at(0);
    return { landed, overruled: [...overruled], obstacle };
  }

  /** Names changes that are in the tree already. */
  adopt(changes: readonly Change[]): void {
    const isNamed = ({ path, after }: Change) => {
      const edit = this.named?.edits.get(path);
      return edit !== undefined && sameEntry(edit.after, after);
    };
    if (!this.isCapturing) this.name(changes.filter((change) => !isNamed(change)));
  }

  /** Until `endCapture`, and after a kill, all that changes within `writes`, or within `only`, is the task's. */
  beginCapture(snapshot: Snapshot, only?: string[]): void {
    if (!this.isOn) return;
    this.session.record({ type: 'edits-named', edits: [], capturesFrom: snapshot.id, capturesOnly: only });
    this.session.commit();
  }

  endCapture(snapshot: Snapshot, except: readonly string[] = []): void {
    const { tree } = this.runTree;
    const from = this.named?.capturesFrom;
    if (from === undefined) return;
    const changes = tree.folders.diff(tree.load(from).tree, snapshot.tree);
    const { inside } = splitByScope(changes, this.runTree.writes());
    const only = this.named?.capturesOnly ?? [''];
    this.name(
      inside.filter(({ path }) => !except.includes(path) && only.some((base) => isWithin(base, path))),
    );
    this.session.record({ type: 'edits-named', edits: [], capturesFrom: null });
  }

  /** Moves what has been saved in an edited file to both sides of the edit. `late` are known to be the user's. */
  reconcile(snapshot: Snapshot, late?: readonly string[]): void {
    this.endCapture(snapshot, late);
    const saves = [...(this.named?.edits.values() ?? [])].flatMap(({ path, after }): Change[] => {
      const found = this.runTree.tree.folders.lookup(snapshot.tree, path);
      return sameEntry(found, after) ? [] : [{ path, before: found, after: found }];
    });
    this.add(saves);
    this.joinEarlierTasks(snapshot);
  }

  /** An earlier task's edit to a file stays the run's, though the user has saved that file since. */
  private joinEarlierTasks(snapshot: Snapshot): void {
    const { named, session } = this;
    const { tree } = this.runTree;
    if (!named) return;
    const { inside } = changesDuring(
      tree,
      session.state,
      session.state.intervals.slice(session.state.settled),
    );
    const edits = inside.flatMap((earlier): NamedEdit[] => {
      const found = tree.folders.lookup(snapshot.tree, earlier.path);
      const edit = named.edits.get(earlier.path) ?? { path: earlier.path, before: found, after: found };
      if (sameEntry(earlier.after, edit.before)) return [];
      return [{ ...edit, beforeRun: joinChange(tree.objects, earlier, edit).before }];
    });
    this.record(edits);
  }

  private name(changes: readonly Change[]): void {
    this.add(changes);
    this.note(changes);
  }

  private add(
    changes: readonly Change[],
    { isUnwritten, isInGit }: { isUnwritten?: boolean; isInGit?: (path: string) => boolean } = {},
  ): void {
    const { named } = this;
    const { objects } = this.runTree.tree;
    if (!named) return;
    const mixed: string[] = [];
    const edits = changes.map((change): NamedEdit => {
      const earlier = findEarlier(named.edits.get(change.path), change);
      if (!earlier) return { ...change, isAfterGit: isInGit?.(change.path) || undefined };
      const { isOverruled, ...joined } = joinChange(objects, earlier, change);
      if (isOverruled && isFileChange(earlier)) mixed.push(change.path);
      const ifUnwritten = isUnwritten ? { ...earlier, ifUnwritten: undefined } : undefined;
      return { ...joined, isAfterGit: earlier.isAfterGit, ifUnwritten };
    });
    this.record(edits);
    if (mixed.length > 0)
      this.session.log(
        'warn',
        `You changed lines that the run had edited in ${nameSome(mixed)}. They stay as you saved them, also after a rollback.`,
      );
  }

  private record(edits: NamedEdit[]): void {
    if (edits.length === 0) return;
    this.runTree.tree.objects.flush();
    this.session.record({ type: 'edits-named', edits });
    this.session.commit();
  }

  private note(changes: readonly Change[]): void {
    if (this.isOn) for (const change of changes) this.log.push(change);
  }

  private confirm(written: readonly Change[]): void {
    const pending = written.flatMap(({ path }) => this.named?.edits.get(path) ?? []);
    const edits = pending.flatMap(({ ifUnwritten, ...edit }) => (ifUnwritten ? edit : []));
    if (edits.length > 0) this.session.mention({ type: 'edits-named', edits });
  }

  private get named() {
    return this.runTree.isolated ? undefined : this.session.state.open?.named;
  }
}

/** An edit may have reached the journal and not the file. */
function findEarlier(edit: NamedEdit | undefined, next: Change): NamedEdit | undefined {
  return edit?.ifUnwritten && !sameEntry(edit.after, next.before) ? edit.ifUnwritten : edit;
}
