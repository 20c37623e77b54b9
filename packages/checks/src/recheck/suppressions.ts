// ESLint fails while its suppressions file lists an error that is gone. Pruning the file only makes the check stricter.
import { basename } from 'node:path';
import { fixersIn } from '#diagnose';
import { commandsOf } from '../judge/commands-behind';
import { type CheckResult, hasFailed } from '../judge/result';
import type { CheckSite } from '../run/site';

const STALE = 'suppressions left that do not occur anymore';

/** Says whether that changed a file. */
export async function pruneSuppressions(results: readonly CheckResult[], site: CheckSite): Promise<boolean> {
  const { tree, context } = site;
  const stale = results.filter((result) => hasFailed(result) && result.output.includes(STALE));
  if (stale.length === 0 || site.readOnly) return false;
  const before = tree.takeSnapshot();
  for (const { words, cwd } of stale.flatMap((result) => findEslintCalls(result, site))) {
    const line = words.map((word) => (word === '--fix' ? '--prune-suppressions' : word)).join(' ');
    await context.run(line, { cwd, reject: false });
  }
  const changes = tree.changes(before, tree.takeSnapshot());
  const pruned = changes.filter(({ path }) => /suppressions[^/]*\.json$/.test(path));
  tree.claim(pruned.map(({ path }) => path));
  tree.adopt(pruned);
  return pruned.length > 0;
}

/** Each in the form that writes its fixes. */
export function findEslintCalls(result: CheckResult, site: CheckSite): ReturnType<typeof fixersIn> {
  return commandsOf(result, site)
    .flatMap(({ command, folder }) => fixersIn(command, folder))
    .filter(({ program }) => basename(program) === 'eslint');
}
