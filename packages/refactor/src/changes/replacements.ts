import type { Declaration } from '../api/declarations';
import { isDeprecated, readForwarding } from '../api/forwarders';
import { readSignature } from '../api/parameters';
import type { Refactoring } from '../model/change';
import { hasKeyword } from '../code/nodes';
import type { Match } from '../compare/match';
import { toRefactoring } from './refactorings';

/** An old name that only forwarded and is gone, or that only forwards now and is deprecated. */
export function findReplacement(before: Declaration, match: Match): Refactoring | undefined {
  const successor = match.byBefore.get(before)?.after;
  const isDeprecation = successor?.name === before.name && isDeprecated(successor);
  const forwarder = isDeprecation ? successor : before;
  const forwarding = isDeprecation || !successor ? readForwarding(forwarder) : undefined;
  if (!forwarding || (!before.owner && before.exportedAs.length === 0)) return undefined;

  const beside = forwarder.peers.find(({ name }) => name === forwarding.target);
  const elsewhere = match.come.find(
    ({ name, owner }) => !owner && !before.owner && name === forwarding.target,
  );
  const carried = beside && !isDeprecation ? match.byBefore.get(beside) : undefined;
  const after = isDeprecation ? (beside ?? elsewhere) : carried?.after;
  const newName = after?.owner ? after.name : after?.exportedAs[0];
  if (!after || newName === undefined || carried?.signature) return undefined;
  const target = readSignature(after)?.node;
  if (forwarding.isAsync && !(target && hasKeyword(target, 'async'))) return undefined;
  const oldName = before.exportedAs[0] ?? before.name;
  const change = toRefactoring({ before, after, oldName, newName, call: forwarding.call }, true);
  return { ...change, isDeprecation: isDeprecation || undefined };
}
