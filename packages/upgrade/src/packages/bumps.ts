// Which packages have a later version in one state of the workspace than in another.
import { gt, minVersion, satisfies, valid, validRange } from 'semver';
import type { Dependency } from '#checks';
import { abridge } from '#terminal';

const MOST_LIKELY = 4;

/** With a member that has it. */
export interface Bump extends Pick<Dependency, 'name' | 'key' | 'manifest'> {
  from: string;
  to: string;
}

export function findBumps(before: readonly Dependency[], after: readonly Dependency[]): Bump[] {
  const getPlace = ({ manifest, key, name }: Dependency) => `${manifest} ${key} ${name}`;
  const olds = new Map(before.map((dependency) => [getPlace(dependency), dependency]));
  const bumps = new Map<string, Bump>();
  for (const dependency of after) {
    const { name, key, manifest } = dependency;
    const old = olds.get(getPlace(dependency));
    // A lockfile that is new says nothing of what the same range gave before.
    const from = old && (old.locked !== undefined || old.range !== dependency.range) && readVersion(old);
    const to = readVersion(dependency);
    const known = bumps.get(name);
    if (from && to && gt(to, from) && (!known || gt(known.from, from)))
      bumps.set(name, { name, key, manifest, from, to });
  }
  return [...bumps.values()];
}

/** Where the lockfile has none that fits, it is the lowest that the range allows. */
export function readVersion({ range, locked, isBinding }: Dependency): string | undefined {
  const lowest = readLowest(range);
  const version = valid(locked);
  const fits = version && (!lowest || !isBinding || satisfies(version, range, { includePrerelease: true }));
  return fits ? version : lowest;
}

/** A tag and `*` have none. */
export function readLowest(range: string): string | undefined {
  const lowest = validRange(range) ? minVersion(range)?.version : undefined;
  return lowest === '0.0.0' ? undefined : lowest;
}

/** The few that are likeliest to break something. */
export function pickLikeliest(bumps: readonly Bump[]): Bump[] {
  const isMajor = ({ from, to }: Bump) => Number(readLine(from) !== readLine(to));
  return bumps.toSorted((left, right) => isMajor(right) - isMajor(left)).slice(0, MOST_LIKELY);
}

export function describeBump({ name, from, to }: Bump): string {
  return `${name} ${from} to ${to}`;
}

export function describeBumps(bumps: readonly Bump[], most: number): string {
  return abridge(bumps.map(describeBump), most).join(', ');
}

/** `@types/react` holds the types of `react`. */
export function moduleOf(name: string): string {
  return name.replace(/^@types\/(.+)__/, '@$1/').replace(/^@types\//, '');
}

/** The versions that break nothing of one another: `4` for 4.1.0, and `0.3` for 0.3.2. */
export function readLine(version: string): string {
  return /^(0\.)?\d+/.exec(version)?.[0] ?? version;
}
