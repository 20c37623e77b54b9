// The repair of a branch that may have bumped packages, as a bot's does.
import {
  changedFrom,
  installEdits,
  isLockfile,
  isManifest,
  readAtBase,
  type Reader,
  readLock,
} from '#checks';
import type { TaskOutcome } from '#core';
import { passesChecks, type RepairSettings, type RepairStep, runRepair } from '#repair';
import { describeBumps, findBumps } from './packages/bumps';
import { migrate } from './migrate';
import { listMigrations } from './migrations/list';
import { Versions } from './notes/versions';
import { startPrelude, tellPrelude } from './prelude';
import { warnOfSkippedScripts } from './packages/skipped-scripts';
import { Upgrade } from './upgrade';
import { Packages } from './packages/workspace';

/** What a bot adds to a bump. */
const BESIDE_A_BUMP = /^(\.changeset|\.yarn)\/|^\.pnp\./;

export async function repairBranch(spec: RepairSettings, step: RepairStep): Promise<TaskOutcome> {
  const { workspace, job, site } = step;
  const { base } = job;
  if (base === undefined) return runRepair(spec, step);
  const packages = new Packages(step);
  const changed = changedFrom(packages.folder, base).paths;
  const readBase: Reader = (path) =>
    changed.includes(path) ? readAtBase(packages.folder, base, path, Infinity) : packages.read(path);
  const oldLock = readLock(packages.installation, readBase);
  const before = packages.listDependencies(readBase, oldLock);
  const versions = new Versions(packages, step);
  if (!site.readOnly) versions.keepOld(findBumps(before, packages.listDependencies()));
  await installEdits(site);
  // The install may have brought the lockfile along.
  const bumps = findBumps(before, packages.listDependencies());
  if (bumps.length === 0) return runRepair(spec, step);

  const prelude = startPrelude(`the branch upgrades ${describeBumps(bumps, 4)}`);
  prelude.notes.push(...(await warnOfSkippedScripts(bumps, { packages, oldLock }, step)));
  const upgrade = new Upgrade(bumps, { packages, versions }, step);
  const migrations = site.readOnly || step.resumption ? [] : listMigrations(bumps, workspace);
  // Whoever has done more than bump may have migrated too. While the checks pass, that is taken on trust.
  const isBareBump = changed.every(
    (path) => isManifest(path) || isLockfile(path) || BESIDE_A_BUMP.test(path),
  );
  if (migrations.length > 0 && (isBareBump || !(await passesChecks(step))))
    await migrate(migrations, { upgrade, spec, step, prelude });
  return tellPrelude(prelude, await runRepair(spec, { ...step, upgrade }), step);
}
