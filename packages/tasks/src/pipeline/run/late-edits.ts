import { randomUUID } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { askGit, Scope, toPatterns, unlessMissing, updateMemory } from '#core';
import type { Place } from '#store';
import { upFrom } from '../plan/files';
import { saltOfPipeline } from '../plan/salt';
import type { Pipeline } from './pipeline';

/** Longer than Nx keeps an entry that is not used. */
const SALT_MS = 30 * 86_400_000;

/**
 * Nx stores a pass under the hash that it took before the first stage. If a file was saved since, the pass is
 * of other content, so the pipeline is moved to a fresh key. Failing it would punish typing.
 */
export function disownLateEdits(place: Place, passed: Pipeline[], hashedAt: number): void {
  const cached = passed.flatMap(({ project, keyed }) => (keyed ? [{ project, keyed }] : []));
  if (cached.length === 0) return;
  const listed = askGit(place.workspace, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  const late = (listed ?? '')
    .split('\0')
    .filter((path) => path && changedAt(place.workspace, path) > hashedAt);
  const stale = cached.filter(({ keyed }) => {
    const scope = new Scope(toPatterns('', keyed));
    return late.some((path) => scope.contains(path));
  });
  if (stale.length === 0) return;
  updateMemory(place, ({ salts }) => {
    for (const { project } of stale)
      salts[saltOfPipeline(project.folder)] = { value: randomUUID(), until: Date.now() + SALT_MS };
  });
}

/** Of a deleted file, only the folder above can tell. */
function changedAt(workspace: string, path: string): number {
  for (const up of upFrom(path)) {
    const stat = unlessMissing(() => lstatSync(join(workspace, up)));
    if (stat) return stat.ctimeMs;
  }
  return 0;
}
