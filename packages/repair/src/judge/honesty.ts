import { relative, resolve } from 'node:path';
import { Scope, type SnapshotId, toPatterns } from '#core';
import { programsIn } from '#diagnose';
import { treePath } from '#disk';
import { findWeakenings, lostTests } from '#guard';
import { type CheckedTree, type CheckOutcome, type SpreadResult, stepFor } from '../measure/checked-tree';
import { commandsBehind } from '../measure/commands-behind';
import type { RepairStep } from '../step';

/** Tells whether edits make the checks pass by asking less. */
export class Honesty {
  private readonly allowed: Scope;
  private readonly scripts: string[];

  constructor(
    checks: readonly Pick<CheckOutcome, 'script' | 'cwd' | 'task'>[],
    allow: readonly string[],
    private readonly step: RepairStep,
  ) {
    const { tree, workspace, job } = step;
    this.allowed = new Scope(toPatterns(treePath(tree.root, resolve(workspace, job.folder)) ?? '', allow));
    this.scripts = checks
      .flatMap((check) => commandsBehind(check.script, check.cwd, stepFor(check, step)))
      .flatMap(({ command, folder }) => programsIn(command, folder))
      .flatMap((file) => treePath(tree.root, file) ?? []);
  }

  isAllowed(path: string): boolean {
    return this.allowed.contains(path);
  }

  /** The paths at which the edits between two marks make a check ask less, as far as their diff shows. */
  doubtedPaths(from: SnapshotId, to: SnapshotId): string[] {
    return this.weakeningsBetween(from, to, []).map(({ path }) => path);
  }

  /**
   * Why the edits between two marks are rejected, if they are: by their diff, and by how the checks then ran.
   * The `synced` paths are the work of `nx sync`.
   */
  objectionTo(
    from: SnapshotId,
    to: SnapshotId,
    synced: readonly string[],
    runs?: { results: readonly SpreadResult[]; earlier: readonly CheckedTree[] },
  ): string | undefined {
    const { tree, context } = this.step;
    const { outside } = tree.edits(from, to);
    const found = this.weakeningsBetween(from, to, synced);
    const reasons = found.map(
      ({ path, reason }) => `${relative(context.cwd, resolve(tree.root, path))} ${reason}`,
    );
    const undoable = tree.straysAmong(outside);
    const lasting = outside.filter((change) => !undoable.includes(change));
    if (found.some(({ path }) => lasting.some((change) => change.path === path)))
      throw {
        message: `a check was weakened outside "writes", where no edit is undone: ${reasons.join('; ')}`,
      };

    // Only edits that are still in the tree count, and not those of an attempt that was undone.
    const kept = tree.edits(runs?.earlier[0]?.mark ?? from, to);
    const mayLoseTests = [...kept.inside, ...kept.outside].some(({ path }) => this.allowed.contains(path));
    for (const { id, passed, name, diagnosis, output } of runs?.results ?? []) {
      const lost = runs?.earlier
        .map(({ verdicts }) =>
          lostTests(verdicts.find((one) => one.id === id)?.tests, diagnosis?.tests, output),
        )
        .find(Boolean);
      if (passed && lost && !mayLoseTests) reasons.push(`\`${name}\` ${lost}`);
    }
    return reasons.length > 0 ? `rejected, as it weakens the check: ${reasons.join('; ')}` : undefined;
  }

  private weakeningsBetween(from: SnapshotId, to: SnapshotId, synced: readonly string[]) {
    const { tree, sources } = this.step;
    const { inside, outside } = tree.edits(from, to);
    const edits = [...inside, ...outside]
      .filter(({ path }) => !this.allowed.contains(path) && !synced.includes(path))
      .map(({ path, before, after }) => ({ path, before: tree.text(before), after: tree.text(after) }));
    return findWeakenings(edits, { scripts: this.scripts, workflow: sources });
  }
}
