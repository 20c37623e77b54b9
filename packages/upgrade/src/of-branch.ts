// The repair of a branch that may have bumped packages, as a bot's does.
import { join } from 'node:path';
import { lt } from 'semver';
import {
  changedFrom,
  findInstalled,
  installDeclared,
  installEdits,
  isLockfile,
  isManifest,
  readAtBase,
} from '#checks';
import type { TaskOutcome } from '#core';
import { Refusal } from '#disk';
import { passesChecks, type RepairSettings, type RepairStep, runRepair } from '#repair';
import { type Bump, describeBump, findBumps } from './bumps';
import { migrate, type Prelude } from './migrate';
import { listMigrations } from './migrations';
import { Upgrade } from './upgrade';
import { listPackageFiles, readerOf } from './workspace';

/** What a bot adds to a bump. */
const BESIDE_A_BUMP = /^(\.changeset|\.yarn)\/|^\.pnp\./;

export async function repairBranch(spec: RepairSettings, step: RepairStep): Promise<TaskOutcome> {
  const { workspace, job, site } = step;
  const changed = job.base === undefined ? [] : changedFrom(workspace, job.base).paths;
  const isOfPackages = (path: string) => isManifest(path) || isLockfile(path);
  const bumps = job.base === undefined ? [] : bumpsSince(job.base, changed, step);
  if (bumps.length === 0) return runRepair(spec, step);

  await installEdits(site);
  const stale = bumps.find(({ name, to, manifest }) =>
    lt(findInstalled(name, manifest, workspace)?.version ?? to, to, true),
  );
  if (stale && !site.readOnly)
    await installDeclared(
      join(workspace, stale.manifest),
      `${stale.manifest} asks for a later ${stale.name} than is installed`,
      site,
    );
  else if (stale)
    throw new Refusal(
      `${stale.manifest} asks for ${stale.name} ${stale.to}, and an older one is installed. Bring the lockfile up to date`,
    );

  const upgrade = new Upgrade(bumps, step);
  const migrations = site.readOnly || step.resumption ? [] : listMigrations(bumps, workspace);
  // Whoever has done more than bump may have migrated too. While the checks pass, that is taken on trust.
  const isBareBump = changed.every((path) => isOfPackages(path) || BESIDE_A_BUMP.test(path));
  const isDue = migrations.length > 0 && (isBareBump || !(await passesChecks(step)));
  const { log, remarks } = await migrate(isDue ? migrations : [], upgrade, spec, step);
  const outcome = await runRepair(spec, { ...step, upgrade });
  return withPrelude(outcome, { log: [`the branch upgrades ${summarize(bumps)}`, ...log], remarks });
}

export function withPrelude(outcome: TaskOutcome, prelude: Prelude): TaskOutcome {
  const { log = [], remarks = [] } = (outcome.outputs ?? {}) as Partial<Prelude>;
  const said = [...prelude.remarks, ...remarks];
  const outputs = {
    ...outcome.outputs,
    log: [...prelude.log, ...log],
    remarks: said.length > 0 ? said : undefined,
  };
  return { ...outcome, outputs };
}

export function summarize(bumps: readonly Bump[]): string {
  const more = bumps.length - 4;
  return bumps.slice(0, 4).map(describeBump).join(', ') + (more > 0 ? `, and ${more} more` : '');
}

function bumpsSince(base: string, changed: readonly string[], step: RepairStep): Bump[] {
  const read = readerOf(step);
  const atBase = (path: string) =>
    changed.includes(path) ? readAtBase(step.workspace, base, path, Infinity) : read(path);
  return findBumps(listPackageFiles(step), atBase, read);
}
