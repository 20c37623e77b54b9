// Turns what a program does to files into data.
import { isOfPackages, listIgnoredEdits, watchIgnoredFiles } from '#checks';
import type { SideCopy, SnapshotId, TaskTree } from '#core';
import { messageOf } from '#disk';
import type { Edits } from '../state/proposal';
import type { RepairStep } from '../state/step';

export interface Collected<Result> extends Edits {
  result: Result;
  /** The files that it changed in a copy and that git ignores, which no patch can hold. */
  ignored: string[];
}

/** While the user may be typing, the program works in a copy, so that its edits cannot be taken for saves. */
export async function collectEdits<Result>(
  step: RepairStep,
  work: (step: RepairStep) => Promise<Result>,
): Promise<Collected<Result>> {
  const { tree, site } = step;
  const atStart = tree.takeSnapshot();
  const copy = tree.namesEdits ? await openCopy(step) : undefined;
  if (!copy) return collectInPlace(step, () => work(step));
  try {
    const moved = step.moveInto(copy);
    const before = copy.tree.takeSnapshot();
    const startedAt = Date.now();
    const result = await (copy.linked.length > 0
      ? watchIgnoredFiles(site, () => work(moved), copy.linked)
      : work(moved));
    const changes = copy.tree.changesOfRun(before, copy.tree.takeSnapshot());
    // A program that has edited nothing here may have found its way to the user's tree.
    const suspected = changes.length === 0 ? tree.changes(atStart, tree.takeSnapshot()) : [];
    const ignored = listIgnoredEdits(copy.tree, startedAt);
    // The formatter runs from these packages, and what it writes comes after the guard.
    if (ignored.some(isOfPackages)) copy.forgetPackages();
    return { result, changes, suspected, ignored };
  } finally {
    copy.release();
  }
}

/** For a program that must work in the user's tree, as it may write what git ignores. */
export async function collectInPlace<Result>(
  { tree }: RepairStep,
  work: () => Promise<Result>,
): Promise<Collected<Result>> {
  const before = tree.takeSnapshot();
  const result = await tree.capture(work);
  return { ...readEditsSince(before, tree), result, ignored: [] };
}

export function readEditsSince(before: SnapshotId, tree: TaskTree): Edits {
  const after = tree.takeSnapshot();
  const changes = tree.changesOfRun(before, after);
  const paths = new Set(changes.map(({ path }) => path));
  const suspected = tree.edits(before, after).outside.filter(({ path }) => !paths.has(path));
  return { changes, suspected, isInTree: true };
}

async function openCopy({ tree, place, context }: RepairStep): Promise<SideCopy | undefined> {
  try {
    return await tree.openCopy({ pool: place.pool });
  } catch (error) {
    context.signal.throwIfAborted();
    context.logger.warn(
      `Editing your tree directly, where a save looks like an edit, as no copy could be made: ${messageOf(error)}`,
    );
    return undefined;
  }
}
