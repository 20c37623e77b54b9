import type { Declaration } from '../api/declarations';
import { isDeprecated, readForwarding } from '../api/forwarders';
import { readSignature, type Signature } from '../api/parameters';
import type { CallChange, Refactoring } from '../model/change';
import { hasKeyword } from '../code/nodes';
import type { Match } from '../compare/match';
import type { Prover } from '../prove/prover';
import { toRefactoring } from './refactorings';

/** An old name that only forwarded and is gone, or that only forwards now and is deprecated. */
export function findReplacement(before: Declaration, match: Match, prover: Prover): Refactoring | undefined {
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
  const target = readSignature(after);
  if (forwarding.isAsync && !(target && hasKeyword(target.node, 'async'))) return undefined;
  const oldName = before.exportedAs[0] ?? before.name;
  const change = toRefactoring({ before, after, oldName, newName, call: forwarding.call }, true);
  return {
    ...change,
    call: forwarding.call ?? keepArity(readSignature(forwarder), target),
    doubt: carried && prover.findDoubtOfTarget(carried.before),
    isDeprecation: isDeprecation || undefined,
  };
}

/** In `texts.map(toNumber)`, a target with more parameters than the wrapper would be given more arguments. */
function keepArity(wrapper: Signature | undefined, target: Signature | undefined): CallChange | undefined {
  if (!wrapper || !target || wrapper.parameters.some(({ isRest }) => isRest)) return undefined;
  const parameters = wrapper.parameters.map(({ name = 'value' }, index) => ({ name, slot: { index } }));
  return target.parameters.length > parameters.length ? { parameters, required: 0 } : undefined;
}
