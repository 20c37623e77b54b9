import type { Choices } from '#stages';
import type { RecordedChecks } from '#store';
import { type Project, projectMatcher } from './projects';

/** The workspace's checks, less those that are held to other projects. */
export function recordedFor(
  checks: RecordedChecks | undefined,
  project: Project & { root: string },
): Choices['recorded'] {
  if (!checks) return undefined;
  const stages = Object.entries(checks).map(([stage, entries]) => {
    if (entries === 'changed') return [stage, entries];
    const targets = entries.flatMap((entry) => {
      if (typeof entry === 'string') return entry;
      return projectMatcher(entry.projects)(project) ? entry.target : [];
    });
    return [stage, [...new Set(targets)]];
  });
  return Object.fromEntries(stages) as Choices['recorded'];
}
