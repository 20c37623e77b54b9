import { lstatSync, utimesSync } from 'node:fs';
import { onDisk, unlessMissing } from '#disk';
import { changesDuring, workOf } from '../journal/edits';
import type { Lock } from '../process/lock';
import type { Change } from '../snapshot/folders';
import { bringBackMoved } from '../snapshot/moved';
import { holdsEdits } from '../snapshot/own-moves';
import { saveRescue } from '../snapshot/rescue';
import { restoreFiles } from '../snapshot/restore';
import { restoreWithGit } from '../snapshot/restore-git';
import { Scope } from '../snapshot/scope';
import { findStale } from '../snapshot/stale';
import { type Snapshot, Tree } from '../snapshot/tree';
import { writeChanges } from '../snapshot/write';
import { Context } from './context';
import type { Session } from './session';
import { TaskTree } from './task-tree';

/** Keeps a run's account of the tree: which changes are its own, and how to take them back. */
export class RunTree {
  /** The worktree's, if the run has one. */
  lease?: Lock;

  constructor(
    private readonly session: Session,
    readonly tree: Tree,
    /** Decides what every later snapshot covers. */
    readonly base: Snapshot,
  ) {}

  get isolated(): boolean {
    return this.tree.root !== this.tree.origin;
  }

  snapshot(): Snapshot {
    return this.tree.snapshot({ like: this.base });
  }

  /**
   * Up to date for all that the run may set back, so that its cost does not grow with the workspace. Changes
   * outside `writes` are found by the whole snapshots at the ends of a stretch.
   */
  snapshotOfWrites(): Snapshot {
    return this.tree.snapshot({ like: this.base, within: this.isolated ? undefined : this.writes() });
  }

  forTask(): TaskTree {
    return new TaskTree(this.session, this);
  }

  /** What the tasks have changed. */
  work(): ReturnType<typeof workOf> {
    return workOf(this.tree, this.session.state);
  }

  writes(): Scope {
    return new Scope(this.session.state.header.guard?.writes ?? []);
  }

  /**
   * The snapshot after a task. Nx and make take a file for unchanged if its mtime is, to the second, so one
   * that `mv` or `cp -p` replaced could pass a check on a stale result. Such a file is given a new mtime.
   */
  checkpoint(snapshot = this.snapshotOfWrites()): Snapshot {
    const { tree } = this;
    const { open } = this.session.state;
    const writes = this.writes();
    const last = open ? tree.load(open.checkpoint) : snapshot;
    for (const { path, before, after } of tree.folders.diff(last.tree, snapshot.tree)) {
      if (
        before?.type !== 'file' ||
        after?.type !== 'file' ||
        before.hash === after.hash ||
        !writes.contains(path)
      )
        continue;
      const file = onDisk(tree.root, path);
      const stat = lstatSync(file, { throwIfNoEntry: false });
      if (stat?.isFile() && stat.mtimeMs < stat.ctimeMs - 1000)
        unlessMissing(() => utimesSync(file, stat.atime, new Date()));
    }
    return snapshot;
  }

  /** From here on, what changes is the run's doing. */
  open(snapshot = this.snapshot()): void {
    this.session.record({ type: 'stretch-opened', snapshot: snapshot.id });
    this.session.commit();
  }

  close(snapshot = this.snapshot()): Snapshot {
    if (this.session.state.open) this.session.record({ type: 'stretch-closed', snapshot: snapshot.id });
    return snapshot;
  }

  /** Takes back what the run has changed and not yet taken back. Gives what remains beyond the tree's report. */
  async restore({ force = false } = {}): Promise<string[]> {
    const { session, tree } = this;
    const { state, runId } = session;
    let current = state.open ? this.close() : this.snapshotOfWrites();
    session.commit();
    if (this.isolated) {
      writeChanges(tree, tree.folders.diff(current.tree, this.base.tree), { durable: false });
      return [];
    }
    const runChanges = changesDuring(tree, state, state.intervals.slice(state.settled));
    const made = [
      ...runChanges.inside.flatMap(({ path, after }) => (after ? path : [])),
      ...this.newlyIgnored(),
    ];
    const back = bringBackMoved(tree.root, this.base, made, current.ignored);
    if (back.length > 0) current = this.snapshot();
    const moves = runChanges.moves.filter(
      (move) => state.phase !== 'accepted' || holdsEdits(tree.root, move, runChanges.inside),
    );
    const request = { runId, current, force, startedAt: state.startedAt, ended: !!state.workEndedAt };
    const report = await restoreWithGit(tree, moves, request, () => restoreFiles(tree, runChanges, request));
    const during = { from: state.startedAt, to: state.workEndedAt ?? Date.now() };
    const left = report.restored.length > 0 || state.phase === 'rolling-back';
    const { stale = [], vanished = [] } = left ? findStale(tree.root, this.base, current, during) : {};
    report.restored.push(...back);
    const restored = { tree, changes: runChanges.inside, startedAt: state.startedAt };
    const context = new Context(session, 'restore', new AbortController().signal);
    const { fresh, remains = [] } = (await session.options.afterRestore?.(restored, context)) ?? {};
    const isStale = (path: string) => !back.includes(path) && !fresh?.test(path);
    const ignored = { stale: stale.filter(isStale), vanished: vanished.filter(isStale) };
    session.record({ type: 'tree-restored', report: { ...report, ...ignored } });
    session.commit();
    return remains;
  }

  /** We leave changes outside `writes` alone, but one may be a task's, and have replaced uncommitted work. */
  rescueOutside(outside: readonly Change[]): string | undefined {
    const lost = outside.filter(({ before }) => before && before.type !== 'folder');
    if (this.isolated || lost.length === 0) return undefined;
    const back = lost.map(({ path, before, after }) => ({ path, before: after, after: before }));
    return saveRescue(this.tree, this.session.runId, back);
  }

  private newlyIgnored(): string[] {
    const { intervals } = this.session.state;
    const writes = this.writes();
    const known = new Set(this.base.ignored);
    const { ignored } = this.tree.load(intervals.at(-1)?.to ?? this.base.id);
    return ignored.filter((path) => !known.has(path) && writes.contains(path));
  }

  release(): void {
    this.lease?.release();
  }
}
