// ESLint fails while its suppressions file lists an error that is gone. Pruning the file only makes the check stricter.
import { basename } from 'node:path';
import { type CheckResult, commandsOf, hasFailed } from '#checks';
import { fixersIn } from '#diagnose';
import type { RepairStep } from '../step';

const STALE = 'suppressions left that do not occur anymore';

/** Says whether that changed a file. */
export async function pruneSuppressions(results: readonly CheckResult[], step: RepairStep): Promise<boolean> {
  const { tree, context, site } = step;
  const stale = site.readOnly
    ? []
    : results.filter((result) => hasFailed(result) && result.output.includes(STALE));
  if (stale.length === 0) return false;
  const before = tree.takeSnapshot();
  const calls = stale
    .flatMap((result) => commandsOf(result, step))
    .flatMap(({ command, folder }) => fixersIn(command, folder))
    .filter(({ program }) => basename(program) === 'eslint');
  for (const { words, cwd } of calls) {
    const line = words.map((word) => (word === '--fix' ? '--prune-suppressions' : word)).join(' ');
    await context.run(line, { cwd, reject: false });
  }
  const paths = tree.changes(before, tree.takeSnapshot()).map(({ path }) => path);
  const pruned = paths.filter((path) => /suppressions[^/]*\.json$/.test(path));
  tree.claim(pruned);
  return pruned.length > 0;
}
