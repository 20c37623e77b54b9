// A workflow that is run again on the tree that it has just produced does nothing.
import { maxBytesOf } from '#checks';
import { type StoredRun, treeOf } from '#core';
import { type Place, readMemory, updateMemory } from '#disk';
import type { Candidate } from '../propose/produce';
import type { Roster } from '../state/batch-state';
import { productKey } from './key';

/** The ids of those whose last result is the tree as it is now. */
export function findUpToDate(place: Place, candidates: Candidate[]): string[] {
  const { produced } = readMemory(place);
  const keys = productKeys(candidates.filter(({ member }) => produced[member.id]));
  return keys.filter(([id, key]) => produced[id] === key).map(([id]) => id);
}

export function withoutUpToDate({ place, notes }: Roster, candidates: Candidate[]): Candidate[] {
  for (const id of findUpToDate(place, candidates)) notes[id] = { upToDate: true };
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
