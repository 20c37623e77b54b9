// An edit that brings the old version of a bumped package back is no repair.
import { lt, major, minVersion, valid, validRange } from 'semver';
import type { Lock } from '#checks';
import type { Bump } from './bumps';
import { type Declaration, declarationsIn } from './declarations';

export function findLostVersion(bumps: readonly Bump[], before?: Lock, after?: Lock): Bump | undefined {
  return bumps.find(({ name, to }) => {
    const left = after?.listVersions(name) ?? [];
    const isOlder = (version: string) => valid(version) !== null && lt(version, to);
    return before?.listVersions(name).includes(to) && left.length > 0 && left.every(isOlder);
  });
}

/** Says how an edit to a manifest pins a package back, if it does. */
export function findPinning(
  bumps: readonly Bump[],
  path: string,
  before = '',
  after = '',
): string | undefined {
  const keyOf = ({ name, range, role, alias }: Declaration) => JSON.stringify([name, range, role, alias]);
  const oldKeys = declarationsIn(before).map(keyOf);
  const added = declarationsIn(after).filter((declaration) => !oldKeys.includes(keyOf(declaration)));
  for (const declaration of added) {
    const bump = bumps.find(({ name }) => name === declaration.name);
    if (bump && allowsOld(declaration, bump))
      return `${path} would ask for ${bump.name} ${declaration.range}, and not ${bump.to}`;
  }
  return undefined;
}

function allowsOld({ range, role }: Declaration, { from, to }: Bump): boolean {
  if (role === 'peer' || /^(catalog:|\$|\*$)/.test(range)) return false;
  // A file, an address or a patch could hold anything.
  if (!validRange(range)) return true;
  const lowest = minVersion(range);
  return lowest !== null && (major(from) < major(to) ? lowest.major < major(to) : lt(lowest, to));
}
