import { relative, resolve } from 'node:path';
import { type Mark, Scope, toPatterns, treePath } from '#core';
import { findWeakenings, programsIn, type Weakening } from '#diagnose';
import type { Step } from '../kinds/kind';
import { commandsBehind } from './commands-behind';
import type { Verdict } from './standing';

/** Tells whether edits make the checks pass by asking less. */
export class Honesty {
  private readonly allowed: Scope;
  private readonly scripts: string[];

  constructor(
    checks: readonly Pick<Verdict, 'script' | 'cwd'>[],
    allow: readonly string[],
    private readonly step: Step<unknown>,
  ) {
    const { tree, workspace, job } = step;
    this.allowed = new Scope(toPatterns(treePath(tree.root, resolve(workspace, job.folder)) ?? '', allow));
    this.scripts = checks
      .flatMap(({ script, cwd }) => commandsBehind(script, cwd, step))
      .flatMap(({ command, folder }) => programsIn(command, folder))
      .flatMap((file) => treePath(tree.root, file) ?? []);
  }

  /** Those `outside` the run's `writes` cannot be undone in the user's tree, since they may be the user's. */
  weakenings(from: Mark, to: Mark): (Weakening & { outside: boolean })[] {
    const { tree, sources } = this.step;
    const { inside, outside } = tree.edits(from, to);
    const edits = [...inside, ...outside]
      .filter(({ path }) => !this.allowed.contains(path))
      .map(({ path, before, after }) => ({ path, before: tree.text(before), after: tree.text(after) }));
    return findWeakenings(edits, { scripts: this.scripts, workflow: sources }).map(({ path, reason }) => ({
      path: relative(this.step.context.cwd, resolve(tree.root, path)),
      reason,
      outside: outside.some((change) => change.path === path),
    }));
  }

  /** A check may run fewer tests if the edits touch a path where that is allowed. */
  mayLoseTests(from: Mark, to: Mark): boolean {
    return this.step.tree.edits(from, to).inside.some(({ path }) => this.allowed.contains(path));
  }
}
