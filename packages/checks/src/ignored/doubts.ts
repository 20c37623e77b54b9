// Ignored files that changed while an agent worked. Whether it or the user changed them is not known.
import type { TaskContext } from '#core';
import { nameSome } from '#terminal';
import { type IgnoredEdit, isSameState, readState, writeStates } from './file-state';
import { isDotenv } from './kinds-of-file';
import { type Place, recordDoubts } from './records';
import type { WatchSite } from './watched-files';

export type Speaker = Pick<TaskContext, 'runId' | 'logger'>;

/** The changes at or below one ignored path. They stay or go together. */
export interface Doubt {
  ignoredPath: string;
  edits: IgnoredEdit[];
  rescue: string;
  /** The checks have been seen to do no better with it. */
  isTried?: boolean;
  /** Its files are as they were before it, for the checks. */
  isAside?: boolean;
  /** A crash has left it. It outlasts rollbacks and processes, until checks have run without it. */
  isInherited?: boolean;
}

const doubtsByWorkspace = new Map<string, Doubts>();

export function doubtsOf(workspace: string): Doubts {
  const doubts = doubtsByWorkspace.get(workspace) ?? new Doubts();
  doubtsByWorkspace.set(workspace, doubts);
  return doubts;
}

/** The paths that have been put back since the last call. */
export function takePutBack(workspace: string): string[] {
  return doubtsOf(workspace).putBackPaths.splice(0);
}

/** A run that is rolled back before any check has tried a change takes it for the agent's, as it does a tracked file's. */
export function putBackUntried(workspace: string, speaker: Speaker): void {
  const doubts = doubtsOf(workspace);
  for (const doubt of doubts.list())
    if (!doubt.isTried && !doubt.isInherited && !doubt.edits.some(isDotenv)) doubts.settle(doubt, speaker);
}

export class Doubts {
  /** Rounds take turns while there are doubts, or one would see the files that another has brought back. */
  turn: Promise<unknown> = Promise.resolve();
  putBackPaths: string[] = [];
  private readonly byIgnoredPath = new Map<string, Doubt>();
  private readonly warnings = new Set<string>();
  private place?: Place;

  get isEmpty(): boolean {
    return this.byIgnoredPath.size === 0;
  }

  /** A file that has been written again, by the user or by a check, is no longer in doubt. */
  list(): Doubt[] {
    for (const [ignoredPath, doubt] of this.byIgnoredPath) {
      if (!doubt.isAside)
        doubt.edits = doubt.edits.filter(({ file, after }) => isSameState(readState(file), after));
      if (doubt.edits.length === 0) this.byIgnoredPath.delete(ignoredPath);
    }
    return [...this.byIgnoredPath.values()];
  }

  add(added: Omit<Doubt, 'rescue'>, { tree, context }: WatchSite): void {
    const edits = joinEdits(this.byIgnoredPath.get(added.ignoredPath)?.edits ?? [], added.edits);
    const rescue = tree.rescueIgnored(edits);
    const undoing = tree.rescueIgnored(
      edits.map(({ path, before, after }) => ({ path, before: after, after: before })),
    );
    this.byIgnoredPath.set(added.ignoredPath, { ...added, edits, rescue });
    this.place = tree.place;
    this.record();
    const advice = `The rescue ${rescue} holds the change. To undo it: knack apply ${undoing}`;
    this.warnOnce(`The checks run without the change to ${nameEdits(edits)}`, advice, context);
  }

  /** What this process knows is newer than what a dead one has left. */
  inherit(doubts: readonly Doubt[], place: Place): void {
    this.place = place;
    for (const doubt of doubts.filter(({ ignoredPath }) => !this.byIgnoredPath.has(ignoredPath)))
      this.byIgnoredPath.set(doubt.ignoredPath, { ...doubt, isInherited: true });
  }

  /** For whoever takes over if this process is killed. */
  record(): void {
    if (this.place) recordDoubts(this.place, this.list());
  }

  /** Takes a doubted change for the agent's. */
  settle(doubt: Doubt, speaker: Speaker): void {
    const earlierPaths = this.putBackPaths;
    this.putBack(doubt.edits, doubt.rescue, speaker);
    // No later call of an agent answers for what a crash has left.
    if (doubt.isInherited) this.putBackPaths = earlierPaths;
    doubt.edits = [];
    this.record();
  }

  putBack(edits: readonly IgnoredEdit[], rescue: string, speaker: Speaker): void {
    writeStates(edits, 'before');
    this.putBackPaths = [...this.putBackPaths, ...edits.map(({ path }) => path)];
    this.warnOnce(`Put back ${nameEdits(edits)}`, `To see the change: knack diff ${rescue}`, speaker);
  }

  /** An agent may make the same edit in each of its attempts. */
  private warnOnce(what: string, advice: string, { runId, logger }: Speaker): void {
    const key = `${runId} ${what}`;
    const message = `${what}: it changed while the agent worked, and git ignores it. ${advice}`;
    logger[this.warnings.has(key) ? 'info' : 'warn'](message);
    this.warnings.add(key);
  }
}

export function nameEdits(edits: readonly IgnoredEdit[]): string {
  return nameSome(edits.map(({ path }) => path));
}

/** An edit that goes on from an earlier one starts where that one did. */
function joinEdits(earlierEdits: readonly IgnoredEdit[], laterEdits: readonly IgnoredEdit[]): IgnoredEdit[] {
  const byPath = new Map(earlierEdits.map((edit) => [edit.path, edit]));
  for (const edit of laterEdits) {
    const earlier = byPath.get(edit.path);
    const goesOn = earlier && isSameState(earlier.after, edit.before);
    byPath.set(edit.path, goesOn ? { ...edit, before: earlier.before } : edit);
  }
  return [...byPath.values()];
}
