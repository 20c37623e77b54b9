// The workspace's own package manager chooses each version, so its minimum release age and its registries apply.
import { join } from 'node:path';
import { gt, valid } from 'semver';
import { InstallError, probePackages, readDemands, readJsonObject } from '#checks';
import { Refusal } from '#disk';
import type { RepairStep } from '#repair';
import { nameSome } from '#terminal';
import { readVersion } from '../packages/bumps';
import { type Declaration, declarationsIn } from '../packages/declarations';
import type { Packages } from '../packages/workspace';
import { listCompanions, readFamily } from './families';
import type { Wanted } from './request';

/** Gives exact versions, with those of the packages that must move too. */
export async function chooseVersions(
  requests: readonly Wanted[],
  packages: Packages,
  step: RepairStep,
): Promise<Wanted[]> {
  const dependencies = packages.listDependencies();
  // The name of a member, or of a package from a file or a repository, must not go to a registry.
  const isOfRegistry = ({ name, range, role }: Declaration) =>
    dependencies.some((found) => found.name === name) ||
    (role !== 'dependency' && !/[:/]/.test(range) && !memberNames.includes(name));
  const memberNames = packages.members.map((path) => readJsonObject(join(packages.folder, path)).name);
  const declared = packages
    .listManifests()
    .flatMap((path) => declarationsIn(packages.read(path) ?? ''))
    .filter(isOfRegistry);
  const requested = requests.map((request): Wanted => {
    if (declared.some(({ name }) => name === request.name)) return request;
    const aliased = declared.find(({ alias }) => alias === request.name);
    if (!aliased)
      throw new Refusal(
        `no manifest of this workspace declares ${request.name} with a version from a registry`,
      );
    return { ...request, name: aliased.name, alias: request.name };
  });
  // What an exact version asks for matters only beside another package of its family.
  const hasKin = requested.some(({ name }) =>
    declared.some(
      (found) =>
        found.name !== name &&
        readFamily(found.name) === readFamily(name) &&
        !found.name.startsWith('@types/'),
    ),
  );
  const { found: chosen, error } = await resolve(requested, packages, step, { trustsExact: !hasKin });
  if (error) {
    const asked = requested.map(({ name, version }) => `${name}@${version}`).join(', ');
    throw new InstallError(
      `${packages.installation.manager.program} has no version to install for ${asked}`,
      error.digest,
    );
  }

  const candidates = new Map(
    chosen
      .flatMap((leader) => listCompanions(leader, dependencies, packages.folder))
      .filter(({ name }) => !chosen.some((leader) => leader.name === name))
      .map((companion) => [companion.name, companion]),
  );
  const companions = await resolveAny([...candidates.values()], packages, step);
  const isLater = ({ name, version }: Wanted) =>
    dependencies.some((found) => found.name === name && gt(version, readVersion(found) ?? version));
  return [...chosen, ...companions.filter(isLater)];
}

/** One that has no such version is left out. */
async function resolveAny(wanted: Wanted[], packages: Packages, step: RepairStep): Promise<Wanted[]> {
  const { found } = await resolve(wanted, packages, step, { trustsExact: false });
  if (found || wanted.length === 1) return found ?? [];
  const middle = Math.ceil(wanted.length / 2);
  return [
    ...(await resolveAny(wanted.slice(0, middle), packages, step)),
    ...(await resolveAny(wanted.slice(middle), packages, step)),
  ];
}

async function resolve(
  wanted: Wanted[],
  { installation }: Packages,
  { site, context }: RepairStep,
  { trustsExact }: { trustsExact: boolean },
): ReturnType<typeof probePackages<Wanted[]>> {
  const open = wanted.filter(({ version }) => !(trustsExact && valid(version)));
  if (open.length === 0) return { found: wanted };
  context.logger.info(
    `asking ${installation.manager.program} for a version of ${nameSome(open.map(({ name }) => name))}`,
  );
  const ranges = Object.fromEntries(open.map(({ name, version }) => [name, version]));
  return probePackages(ranges, { installation, installer: site }, (installed) =>
    wanted.map((asked) => {
      const found = installed.get(asked.name);
      return found ? { ...asked, version: found.version, asksFor: readDemands(found) } : asked;
    }),
  );
}
