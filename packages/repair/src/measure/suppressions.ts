// ESLint fails while its suppressions file lists an error that is gone. Pruning the file only makes the check stricter.
import { basename } from 'node:path';
import { fixersIn } from '#diagnose';
import type { RepairStep } from '../step';
import { type SpreadResult, stepFor } from './checked-tree';
import { commandsBehind } from './commands-behind';

const STALE = 'suppressions left that do not occur anymore';

/** Says whether that changed a file. */
export async function pruneSuppressions(
  results: readonly SpreadResult[],
  step: RepairStep,
): Promise<boolean> {
  const { tree, context, site } = step;
  const stale = site.readOnly
    ? []
    : results.filter(({ passed, output }) => !passed && output.includes(STALE));
  if (stale.length === 0) return false;
  const before = tree.takeSnapshot();
  const calls = stale
    .flatMap((result) => commandsBehind(result.script, result.cwd, stepFor(result, step)))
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
