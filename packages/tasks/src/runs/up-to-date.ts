// A workflow that is run again on the tree that it has just produced does nothing.
import { readMemory, type StoredRun, treeOf, updateMemory } from '#core';
import { productKey } from './cache-key';
import { maxBytesOf } from './origin';
import type { Candidate } from './produce';
import type { Roster } from './roster';

export function withoutUpToDate({ place, notes }: Roster, candidates: Candidate[]): Candidate[] {
  const { produced } = readMemory(place);
  for (const [id, key] of productKeys(candidates.filter(({ member }) => produced[member.id])))
    if (produced[id] === key) notes[id] = { upToDate: true };
  return candidates.filter(({ member }) => !notes[member.id]);
}

export function rememberProducts(roster: Roster, candidates: Candidate[]): void {
  const onlyOutside = ({ state }: StoredRun) => !!state.end?.outside?.length && !state.end.changes?.length;
  const keys = productKeys(
    candidates.filter(
      (one) =>
        roster.isCached(one) &&
        roster.statusOf(one.member.id) === 'succeeded' &&
        !roster.runsOf(one).slice(0, 1).some(onlyOutside),
    ),
  );
  if (keys.length > 0)
    updateMemory(roster.place, ({ produced }) => void Object.assign(produced, Object.fromEntries(keys)));
}

function productKeys(candidates: Candidate[]): [string, string][] {
  const [first] = candidates;
  if (!first) return [];
  const tree = treeOf(first.prepared.place);
  const snapshot = tree.snapshot({ maxBytes: maxBytesOf(first.prepared.config) });
  return candidates.map(({ member, prepared }) => [member.id, productKey(member, prepared, tree, snapshot)]);
}
