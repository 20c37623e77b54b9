// Which declarations get a new version, and which were held back on purpose.
import { gt, satisfies, validRange } from 'semver';
import { readLine, readLowest } from '../packages/bumps';
import { type Declaration, declarationsIn } from '../packages/declarations';
import type { Wanted } from './request';

const OF_THE_PAST = /(^|[^a-z])(legacy|old|previous|prev|compat)([^a-z]|$)/i;

interface BumpPlan {
  /** By path, of the files that change. All else in them stays as it is written. */
  texts: Map<string, string>;
  /** Each with its place, and why it stays. */
  held: string[];
}

export function planBump(files: ReadonlyMap<string, string>, wanted: readonly Wanted[]): BumpPlan {
  const declared = [...files].flatMap(([path, text]) =>
    declarationsIn(text).map((declaration) => ({ ...declaration, path })),
  );
  const plan: BumpPlan = { texts: new Map(), held: [] };
  // From the end, so that the earlier ones keep their offsets.
  for (const declaration of declared.toReversed()) {
    const { path, keys, name, alias, range, start } = declaration;
    const request = wanted.find((asked) => asked.name === name && (asked.alias ?? alias) === alias);
    // `catalog:`, `workspace:` and `$zod` name no version.
    if (!request || /[:/$]/.test(range) || isAtLeast(range, request.version)) continue;
    const reason = findReasonToHold(declaration, request, declared);
    const bumped = reason ? range : writeRange(declaration, request.version);
    const text = plan.texts.get(path) ?? files.get(path) ?? '';
    if (reason) plan.held.unshift(`${path}: ${keys.join(' / ')} is ${range || '*'} (${reason})`);
    if (bumped !== range)
      plan.texts.set(path, text.slice(0, start) + bumped + text.slice(start + range.length));
  }
  return plan;
}

function findReasonToHold(
  { name, range, role, alias, catalog }: Declaration,
  { version, alias: askedAlias }: Wanted,
  declared: readonly Declaration[],
): string | undefined {
  if (role === 'peer') return undefined;
  if (role === 'narrow-override') return 'an override for one parent or for some versions';
  const lowest = readLowest(range);
  if (!lowest) return 'it names no version';
  const direct = declared.filter((found) => found.name === name && found.role === 'dependency');
  // npm wants an override to equal the dependency that it overrides.
  if (role === 'override')
    return satisfies(version, range) && !direct.some((found) => found.range === range)
      ? 'an override that allows the new version'
      : undefined;

  const line = readLine(lowest);
  const label = [catalog, askedAlias ? undefined : alias?.replace(name, '')].filter(
    (word) => word !== undefined,
  );
  if (label.length === 0 || line === readLine(version)) return undefined;
  const isNamedOld = label.some(
    (word) => OF_THE_PAST.test(word) || word.match(/\d+/g)?.includes(line.replace('0.', '')),
  );
  const hasNewer = direct.some((found) => {
    const rival = readLowest(found.range);
    return rival !== undefined && readLine(rival) !== line && gt(rival, lowest);
  });
  return isNamedOld || hasNewer ? `${catalog ? 'a catalog' : 'an alias'} for an older major` : undefined;
}

function writeRange({ range, role }: Declaration, version: string): string {
  if (role === 'peer')
    return !validRange(range) || satisfies(version, range) ? range : `${range} || ^${version}`;
  const prefix = /^\d+\.\d+\.\d\S*$/.test(range) ? '' : (/^(~|>=)\S+$/.exec(range)?.[1] ?? '^');
  return prefix + version;
}

function isAtLeast(range: string, version: string): boolean {
  const lowest = readLowest(range);
  return lowest !== undefined && !gt(version, lowest);
}
