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
    const lockedBefore = lockedVersions(path, before);
    const lockedAfter = lockedVersions(path, after);
    const lost = bumps.find(
      ({ name, to }) =>
        lockedBefore.get(name)?.includes(to) &&
        lockedAfter.get(name)?.every((version) => lt(version, to, true)),
    );
    return lost && `${posix.basename(path)} would lose ${lost.name} ${lost.to}`;
  }
  if (!isManifest(path)) return undefined;
  const keyOf = ({ name, range, role, isAlias }: Declaration) => JSON.stringify([name, range, role, isAlias]);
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
