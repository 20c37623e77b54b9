import { relative, resolve } from 'node:path';
import { type Mark, Scope, toPatterns, treePath } from '#core';
import { findWeakenings, lostTests, programsIn } from '#diagnose';
import type { CheckResult } from '../compile/checks';
import type { Step } from '../kinds/kind';
import { commandsBehind } from './commands-behind';
import type { Standing, Verdict } from './standing';

/** Tells whether edits make the checks pass by asking less. */
export class Honesty {
  private readonly allowed: Scope;
  private readonly scripts: string[];
  /** An edit has touched a path where weakening is allowed. */
  private mayLoseTests = false;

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

  /** Why the edits between two marks are rejected, if they are: by their diff, and by how the checks then ran. */
  objectionTo(
    from: Mark,
    to: Mark,
    runs?: { results: readonly CheckResult[]; earlier: readonly Standing[] },
  ): string | undefined {
    const { tree, sources, context } = this.step;
    const { inside, outside } = tree.edits(from, to);
    const all = [...inside, ...outside];
    const edits = all
      .filter(({ path }) => !this.allowed.contains(path))
      .map(({ path, before, after }) => ({ path, before: tree.text(before), after: tree.text(after) }));
    const found = findWeakenings(edits, { scripts: this.scripts, workflow: sources });
    const reasons = found.map(
      ({ path, reason }) => `${relative(context.cwd, resolve(tree.root, path))} ${reason}`,
    );
    if (!tree.isolated && found.some(({ path }) => outside.some((change) => change.path === path)))
      throw {
        message: `a check was weakened outside "writes", where no edit is undone: ${reasons.join('; ')}`,
      };

    this.mayLoseTests ||= edits.length < all.length;
    for (const [index, { passed, name, diagnosis, output }] of runs?.results.entries() ?? []) {
      const lost = runs?.earlier
        .map(({ verdicts }) => lostTests(verdicts[index]?.tests, diagnosis?.tests, output))
        .find(Boolean);
      if (passed && lost && !this.mayLoseTests) reasons.push(`\`${name}\` ${lost}`);
    }
    return reasons.length > 0 ? `rejected, as it weakens the check: ${reasons.join('; ')}` : undefined;
  }
}
