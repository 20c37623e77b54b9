// A package whose install script has not run may lack what it builds, and no edit to the code mends that.
import { isDeepStrictEqual } from 'node:util';
import { listSkippedScripts, type Lock, readLock } from '#checks';
import type { RepairStep } from '#repair';
import type { Bump } from './bumps';
import type { Packages } from './workspace';

/** Of the packages that the bumps have changed or brought. */
export async function warnOfSkippedScripts(
  bumps: readonly Bump[],
  { packages, oldLock }: { packages: Packages; oldLock?: Lock },
  { site }: RepairStep,
): Promise<string[]> {
  const { installation, read } = packages;
  const skipped = bumps.length > 0 ? await listSkippedScripts(bumps, installation, site) : [];
  const lock = skipped.length > 0 ? readLock(installation, read) : undefined;
  const isNew = (name: string) =>
    bumps.some((bump) => bump.name === name || bump.key === name) ||
    !isDeepStrictEqual(new Set(oldLock?.listVersions(name)), new Set(lock?.listVersions(name)));
  const names = skipped.filter(isNew);
  return names.length > 0
    ? [
        `${installation.manager.program} has not run the install script of the new ${names.join(', ')}. If the package needs it, approve it yourself and install again.`,
      ]
    : [];
}
