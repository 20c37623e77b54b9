import { InputError, type RecordedChecks, suggest } from '#config';
import { CONFIG_FILE } from '#disk';
import type { Choices } from '#stages';
import { type Project, projectMatcher } from './projects';

type Placed = Project & { root: string };
type Entry = NonNullable<RecordedChecks['lint']>[number];

/** The workspace's checks, less those that are held to other projects. */
export function recordedFor(checks: RecordedChecks | undefined, project: Placed): Choices['recorded'] {
  if (!checks) return undefined;
  const stages = Object.entries(checks).map(([stage, entries]) => {
    if (entries === 'changed') return [stage, entries];
    const meant = entries
      .map(spellOut)
      .filter(({ projects }) => !projects || projectMatcher(projects)(project));
    const names = meant.map(({ target, configuration }) => ({ target, configuration }));
    return [stage, [...new Map(names.map((name) => [JSON.stringify(name), name])).values()]];
  });
  return Object.fromEntries(stages) as Choices['recorded'];
}

/** A slip of the pen must not turn a stage off. */
export function refuseUnknownChecks(
  checks: RecordedChecks | undefined,
  all: (Placed & { targets: string[] })[],
): void {
  for (const [stage, entries] of Object.entries(checks ?? {})) {
    for (const { target, projects } of entries === 'changed' ? [] : entries.map(spellOut)) {
      const holders = all.filter(({ targets }) => targets.includes(target));
      const place = `${CONFIG_FILE}: "checks.${stage}" lists "${target}"`;
      if (holders.length === 0) {
        const known = [...new Set(all.flatMap(({ targets }) => targets))];
        throw new InputError(`${place}, which no project has.${suggest(target, known)}`);
      }
      if (projects && !holders.some(projectMatcher(projects)))
        throw new InputError(`${place} for ${projects.join(', ')}, which is no project with that target.`);
    }
  }
}

function spellOut(entry: Entry): Exclude<Entry, string> {
  return typeof entry === 'string' ? { target: entry } : entry;
}
