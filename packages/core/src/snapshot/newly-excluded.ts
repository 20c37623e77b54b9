import { lstatSync } from 'node:fs';
import { ancestorsOf, onDisk } from '#disk';
import type { Policy } from './coverage';
import { IgnoreRules } from './ignore-rules';
import type { Snapshot } from './tree';

/** The ignored paths that a snapshot leaves out only for a line added to git's private excludes since `base`. */
export function findNewlyExcluded(root: string, base: Snapshot, { ignored }: Snapshot): string[] {
  const known = new Set(base.ignored);
  return ignored.filter((path) => {
    if (known.has(path)) return false;
    const stats = lstatSync(onDisk(root, path), { throwIfNoEntry: false });
    return stats !== undefined && !buildRules(base.policy, path).ignores(path, stats.isDirectory());
  });
}

function buildRules(policy: Policy, path: string): IgnoreRules {
  const excludes = new Map(policy.excludes);
  const ignoreFiles = new Map(policy.ignoreFiles);
  let rules = IgnoreRules.none;
  for (const folder of ['', ...ancestorsOf(path).sort()]) {
    const frozen = excludes.get(folder);
    const ignoreCase = policy.caseless?.includes(folder);
    if (frozen !== undefined) rules = IgnoreRules.forRepository(folder, frozen, { ignoreCase });
    rules = rules.with(folder, ignoreFiles.get(folder));
  }
  return rules;
}
