// Packages that are released together can only be upgraded together: `react`, `react-dom` and `@types/react`.
import { ltr, validRange } from 'semver';
import { type Dependency, findInstalled, toData } from '#checks';
import { groupBy } from '#disk';
import { moduleOf, readLine, readVersion } from '../packages/bumps';
import type { Wanted } from './request';

export function groupByFamily(wanted: readonly Wanted[]): Wanted[][] {
  // A package that has a scope named after it is of that scope's family, whatever its first word is.
  const scopes = new Set(wanted.map(({ name }) => /^@([^/]+)/.exec(moduleOf(name))?.[1]));
  return [...groupBy(wanted, ({ name }) => (scopes.has(name) ? name : readFamily(name))).values()];
}

export function readFamily(name: string): string {
  const module = moduleOf(name);
  return module.startsWith('@')
    ? module.slice(1).replace(/\/.*/, '')
    : module.replace(/^(babel|ts)-|-.*/g, '');
}

/** The workspace's other packages that must move with one. Each has the range in which its new version is to be found. */
export function listCompanions(
  { name, version, asksFor = {} }: Wanted,
  dependencies: readonly Dependency[],
  folder: string,
): Wanted[] {
  const leader = dependencies.find((dependency) => dependency.name === name);
  const current = leader && readVersion(leader);
  if (!leader || !current) return [];
  const line = readLine(version);
  const crossesLine = readLine(current) !== line;
  const range = version.includes('-') ? version : `>=${line} <=${version}`;

  const isInStep = (theirs = '') =>
    theirs === current || (crossesLine && readLine(theirs) === readLine(current));

  const packages = dependencies.flatMap((dependency): Wanted[] => {
    const theirs = readVersion(dependency);
    if (!theirs || dependency.name === name) return [];
    const isNamedAfter = dependency.name.startsWith(`@${name}/`) || name.startsWith(`@${dependency.name}/`);
    const isKin = isNamedAfter || readFamily(dependency.name) === readFamily(name);
    if (!(isNamedAfter && theirs === current) && !(isKin && areTied([leader, dependency], folder))) return [];
    const demand = validRange(String(asksFor[dependency.name]));
    if (demand) return ltr(theirs, demand) ? [{ name: dependency.name, version: demand }] : [];
    return isInStep(theirs) ? [{ name: dependency.name, version: range }] : [];
  });
  const moving = [name, ...packages.map((companion) => companion.name)];
  const types = dependencies.filter(
    (found) =>
      crossesLine &&
      !moving.includes(found.name) &&
      moving.includes(moduleOf(found.name)) &&
      isInStep(readVersion(found)),
  );
  return [...packages, ...types.map((found) => ({ name: found.name, version: line }))];
}

/** They come from one repository, or one asks for just the version that the other has. */
function areTied(pair: readonly [Dependency, Dependency], folder: string): boolean {
  const [left, right] = pair.map(({ key, manifest }) => findInstalled(key, manifest, folder)?.manifest);
  if (!left || !right) return false;
  const [home, rivalHome] = [left, right].map(({ repository }) => toData(repository).url ?? repository);
  const pins = (holder: typeof left, { name, version }: typeof left) =>
    [holder.dependencies, holder.peerDependencies].some(
      (field) => String(toData(field)[String(name)]).replace(/^[\^~]/, '') === version,
    );
  return (typeof home === 'string' && home === rivalHome) || pins(left, right) || pins(right, left);
}
