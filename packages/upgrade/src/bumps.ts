// Which packages have a later version in one state of the workspace than in another.
import { posix } from 'node:path';
import { gt, maxSatisfying, minVersion, validRange } from 'semver';
import { declarationsIn } from './declarations';
import { lockedVersions } from './locked';

export interface Bump {
  name: string;
  from: string;
  to: string;
  /** A manifest that asks for it, from the workspace's root. */
  manifest: string;
}

/** Reads a file of one state. Paths start at the workspace's root. */
export type Reader = (path: string) => string | undefined;

export function findBumps(
  files: { manifests: readonly string[]; lockfile: string },
  before: Reader,
  after: Reader,
): Bump[] {
  const oldVersions = readVersions(files, before);
  const newVersions = readVersions(files, after);
  const bumps = new Map<string, Bump>();
  for (const [place, { name, version: to, manifest }] of newVersions) {
    const from = oldVersions.get(place)?.version;
    const known = bumps.get(name);
    if (from && gt(to, from) && (!known || gt(known.from, from)))
      bumps.set(name, { name, from, to, manifest });
  }
  return [...bumps.values()];
}

export function describeBump({ name, from, to }: Bump): string {
  return `${name} ${from} to ${to}`;
}

/** `@types/react` holds the types of `react`. */
export function moduleOf(name: string): string {
  return name.replace(/^@types\/(.+)__/, '@$1/').replace(/^@types\//, '');
}

type Versions = Map<string, { name: string; version: string; manifest: string }>;

/** The version of a declaration is the highest in the lockfile that it allows, or else the lowest that it allows. */
function readVersions({ manifests, lockfile }: Parameters<typeof findBumps>[0], read: Reader): Versions {
  const locked = lockedVersions(lockfile, read(lockfile));
  const versions: Versions = new Map();
  for (const manifest of manifests) {
    for (const { name, range, role } of declarationsIn(read(manifest) ?? '')) {
      if (role !== 'dependency' || !validRange(range)) continue;
      const version = maxSatisfying(locked.get(name) ?? [], range) ?? minVersion(range)?.version;
      const place = posix.join(manifest, name);
      const known = versions.get(place)?.version;
      if (version && version !== '0.0.0' && !(known && gt(known, version)))
        versions.set(place, { name, version, manifest });
    }
  }
  return versions;
}
