import { relative, resolve } from 'node:path';
import { nameSome } from '#terminal';
import { workOf } from '../journal/edits';
import { type GitTrace, readGitCalls, startGitTrace } from '../ownership/git-trace';
import { describeUserGit, findUserGit } from '../ownership/user-git';
import { joinChanges } from '../patch/rebase';
import { markSecrets } from '../patch/secret-places';
import type { Lock } from '../process/lock';
import { reverseChanges } from '../snapshot/edits';
import type { Change } from '../snapshot/folders';
import { saveRescue } from '../snapshot/rescue';
import { type FileRestore, restoreFiles } from '../snapshot/restore';
import { type EditInterval, type RunChanges, touchedBy, type UserGit } from '../snapshot/run-changes';
import { Scope } from '../snapshot/scope';
import { type Snapshot, Tree } from '../snapshot/tree';
import { runUntilAccepted } from './accept';
import { Checkpoints } from './checkpoints';
import { NamedEdits } from './named-edits';
import type { EngineWorkflow } from './options';
import { restoreTree } from './restore-tree';
import type { Outcome } from './schedule';
import type { Session } from './session';
import type { CheckRound } from './recheck-on-change';
import { TaskTree } from './task-tree';

/** Keeps a run's account of the tree: which changes are its own, and how to take them back. */
export class RunTree {
  /** The worktree's, if the run has one. */
  lease?: Lock;
  readonly checkpoints: Checkpoints;
  readonly named: NamedEdits;
  /** The task that names its edits. That lasts through the checks and the rollback after it. */
  private namedBy?: string;
  /** The ignored files whose changes went to a rescue, and the folders above them. */
  readonly rescuedIgnored = new Set<string>();
  private readonly gitTrace?: GitTrace;
  /** Paths outside `writes` that the run is known to have changed. */
  private readonly strays = new Set<string>();
  private checkRound?: CheckRound;
  private beforeChecks?: Snapshot;
  /** The repositories as they were when the user's git commands were last looked for, with none that replaced files. */
  private undisturbed?: string;
  private lookedInto?: string;

  constructor(
    private readonly session: Session,
    readonly tree: Tree,
    /** Decides what every later snapshot covers. */
    readonly base: Snapshot,
  ) {
    this.checkpoints = new Checkpoints(session.state, this);
    this.named = new NamedEdits(session, this);
    if (this.isolated || !session.storage || base.repositories.length === 0) return;
    this.gitTrace = startGitTrace(session.storage.folder);
    session.env = { ...session.env, ...this.gitTrace.env };
  }

  /** Nobody else edits the tree, as in CI. */
  get isUnattended(): boolean {
    return !!this.session.options.guard?.unattended;
  }

  get isolated(): boolean {
    return this.tree.root !== this.tree.origin;
  }

  snapshot(): Snapshot {
    return this.tree.snapshot({ like: this.base });
  }

  /**
   * Up to date for all that the run may set back, so that its cost does not grow with the workspace. Changes
   * outside `writes` are found by the whole snapshots at the ends of an edit interval.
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

  markSecrets(changes: Change[]): void {
    markSecrets(this.tree, changes, () => this.session.scrubber.needles);
  }

  writes(): Scope {
    return new Scope(this.session.state.header.guard?.writes ?? []);
  }

  /** From here on, what changes is the run's doing, unless the user's git commands did it. */
  open(snapshot = this.snapshot(), { goesOn = false } = {}): void {
    const { namedBy } = this;
    const gitTrace = this.gitTrace && relative(this.tree.stateDir, this.gitTrace.file);
    this.session.record({
      type: 'stretch-opened',
      snapshot: snapshot.id,
      gitTrace,
      namedBy,
      goesOn: (goesOn && namedBy !== undefined) || undefined,
    });
    this.session.commit();
  }

  /** From here on only the edits that this task names are the run's. With no task, all changes are again. */
  nameEditsOf(task: string | undefined): void {
    if (task === this.namedBy || this.isolated || this.isUnattended) return;
    const snapshot = this.close();
    this.namedBy = task;
    this.open(snapshot);
  }

  /** A copy beside this tree, whose changes are no part of the run. */
  forCopy(copy: Tree): TaskTree {
    return new RunTree(this.session, copy, this.base).forTask();
  }

  close(
    snapshot = this.snapshot(),
    afterCrash?: Pick<EditInterval, 'except'> & { late: string[] },
  ): Snapshot {
    const { session } = this;
    if (!session.state.open) return snapshot;
    this.named.reconcile(snapshot, afterCrash?.late);
    const found = this.findUserGit(snapshot);
    session.record({
      type: 'stretch-closed',
      snapshot: snapshot.id,
      ...afterCrash,
      userGit: found.length > 0 ? found : undefined,
    });
    for (const one of found)
      session.log(
        'warn',
        `${describeUserGit(one)}. HEAD, the index and the stash stay as you left them, and nothing is cached.`,
      );
    return snapshot;
  }

  /** Throws if the user's git commands have swapped the files under the tasks, as far as a snapshot shows. */
  stopIfFilesReplaced(snapshot?: Snapshot): void {
    const { state } = this.session;
    const stamp = JSON.stringify(snapshot?.repositories);
    const isNews = snapshot !== undefined && stamp !== this.undisturbed;
    const message = describeReplacement([...state.userGit, ...(isNews ? this.findUserGit(snapshot) : [])]);
    if (message) throw { message };
    if (snapshot) this.undisturbed = stamp;
  }

  /** Whether a snapshot shows a repository in a state that has not been looked into. */
  showsNewGit(id: string): boolean {
    if (this.isolated || id === this.session.state.open?.from || id === this.lookedInto) return false;
    this.lookedInto = id;
    const stamp = JSON.stringify(this.tree.load(id).repositories);
    return stamp !== (this.undisturbed ?? JSON.stringify(this.base.repositories));
  }

  /** Notes the tree that the checks are about to run on, unless they have begun and `anew` is not set. */
  beginChecks({ anew = false } = {}): Snapshot {
    if (!this.checkRound || anew)
      this.checkRound = { from: this.checkpoints.freshen(this.snapshot()), startedAt: Date.now() };
    this.beforeChecks ??= this.checkRound.from;
    return this.checkRound.from;
  }

  /** Whether an ignored path appeared only once the checks had begun. */
  wasMadeByChecks(path: string): boolean {
    return this.beforeChecks !== undefined && !this.beforeChecks.ignored.includes(path);
  }

  takeCheckRound(): CheckRound | undefined {
    const round = this.checkRound;
    this.checkRound = undefined;
    return round;
  }

  /** The reason for a failure, if the user's git commands are. */
  whyDisturbed(): string | undefined {
    return describeReplacement(this.session.state.userGit);
  }

  runUntilAccepted(workflow: EngineWorkflow, signal: AbortSignal): Promise<Outcome> {
    return runUntilAccepted(this.session, this, workflow, signal);
  }

  /** Where nobody else edits the tree, these changes outside `writes` are the run's to answer for, and to take back. */
  noteStrays(changes: readonly Change[]): void {
    if (this.isUnattended) for (const { path } of changes) this.strays.add(path);
  }

  /** Of some changes outside `writes`, those that the run is known to have made. In a copy that is all. */
  straysAmong(outside: readonly Change[]): Change[] {
    return outside.filter(({ path }) => this.isolated || this.strays.has(path));
  }

  /** Adds paths to the run's `writes`: their changes are then in its patch, and its rollback takes them back. */
  claim(paths: readonly string[] = [...this.strays]): void {
    const added = paths.filter((path) => !this.session.state.claimed.includes(path));
    if (added.length === 0) return;
    this.session.record({ type: 'writes-widened', paths: added });
    this.session.commit();
  }

  /** The one way in which a run undoes an edit. What it replaces goes to a rescue, and what git did for the user stays. */
  takeBack(
    changes: Pick<RunChanges, 'inside' | 'shared'>,
    current: Snapshot,
    { force = false } = {},
  ): FileRestore {
    const { runId } = this.session;
    const isUsers = this.matchUserGit(current);
    return restoreFiles(this.tree, changes, { runId, current, force, rescue: !this.isolated, isUsers });
  }

  /** Tells the paths that the user's git commands have recorded or replaced. */
  matchUserGit(current = this.snapshot()): (path: string) => boolean {
    return touchedBy([...this.session.state.userGit, ...this.findUserGit(current)]);
  }

  /** Takes back what the run has changed and not yet taken back. Gives what remains beyond the tree's report. */
  restore({ force = false } = {}): Promise<string[]> {
    return restoreTree(this.session, this, force);
  }

  /** We leave others' changes alone, but one may be a task's or a check's, and have replaced uncommitted work. */
  rescueOutside(outside: readonly Change[]): string | undefined {
    const lost = outside.filter(({ before }) => before && before.type !== 'folder');
    if (this.isolated || lost.length === 0) return undefined;
    return saveRescue(this.tree, this.session.runId, reverseChanges(joinChanges(this.tree.objects, lost)));
  }

  release(): void {
    this.checkpoints.close();
    this.gitTrace?.stop({ isNeeded: this.session.state.open !== undefined });
    this.lease?.release();
  }

  /** In the interval that is open. */
  private findUserGit(now: Snapshot): UserGit[] {
    const { tree } = this;
    const { open } = this.session.state;
    if (!open || this.isolated) return [];
    const traces = new Set([open.gitTrace && resolve(tree.stateDir, open.gitTrace), this.gitTrace?.file]);
    const readCalls = () => [...traces].flatMap((file) => (file ? readGitCalls(file) : []));
    const interval = {
      from: tree.load(open.from),
      to: now,
      openedAt: open.at,
      writes: this.writes(),
      readCalls,
    };
    const isInGit = (path: string) => !open.named?.edits.get(path)?.isAfterGit;
    return findUserGit(tree, interval).map((found) =>
      found.replacedFiles ? found : { ...found, paths: found.paths.filter(isInGit) },
    );
  }
}

function describeReplacement(userGit: readonly UserGit[]): string | undefined {
  const found = userGit.find(({ replacedFiles }) => replacedFiles);
  return (
    found &&
    `${describeUserGit(found)}. It changed ${nameSome(found.paths)}, so the run stopped. Run it again`
  );
}
