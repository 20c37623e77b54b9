import { type CheckResult, hasFailed, isBlocked } from '#checks';
import { nameSome } from '#terminal';
import type { CheckedTree } from './checked-tree';

/** Names what failed, in the words that `describeFailed` finds for those commands, and then what did not run. */
export function describeUnpassed(
  { results }: CheckedTree,
  describeFailed: (commands: string[]) => string,
): string {
  const quote = ({ command }: CheckResult) => `\`${command}\``;
  const failed = results.filter(hasFailed).map(quote);
  const blocked = results.filter(isBlocked).map(quote);
  const clauses = [
    failed.length > 0 && describeFailed(failed),
    blocked.length > 0 && `${nameSome(blocked)} did not run`,
  ];
  return clauses.filter(Boolean).join(', and ');
}
