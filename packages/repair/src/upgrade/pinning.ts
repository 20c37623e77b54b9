// An edit that brings the old version of a bumped package back is no repair.
import { posix } from 'node:path';
import { lt, major, minVersion, validRange } from 'semver';
import { isLockfile, isManifest } from '#checks';
import type { Bump } from './bumps';
import { type Declaration, declarationsIn } from './declarations';
import { lockedVersions } from './locked';

/** Says how an edit pins a package back, if it does. */
export function findPinning(
  bumps: readonly Bump[],
  path: string,
  before = '',
  after = '',
): string | undefined {
  if (isLockfile(path)) {
    const [old, now] = [before, after].map((text) => lockedVersions(path, text));
    const lost = bumps.find(
      ({ name, to }) => old?.get(name)?.includes(to) && now?.get(name)?.every((one) => lt(one, to, true)),
    );
    return lost && `${posix.basename(path)} would lose ${lost.name} ${lost.to}`;
  }
  if (!isManifest(path)) return undefined;
  const keyOf = ({ name, range, role, isAlias }: Declaration) => JSON.stringify([name, range, role, isAlias]);
  const old = declarationsIn(before).map(keyOf);
  for (const declaration of declarationsIn(after).filter((one) => !old.includes(keyOf(one)))) {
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
