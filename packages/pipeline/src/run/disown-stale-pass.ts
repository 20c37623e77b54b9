import { randomUUID } from 'node:crypto';
import { changedSince } from '#checks';
import { Scope, toPatterns } from '#core';
import { bustCache, updateCacheState, type WorkspacePaths } from '#disk';
import { cacheBusterOfPipeline } from '../plan/cache-buster';
import type { Pipeline } from './pipeline';

/** Longer than Nx keeps an entry that is not used. */
const BUSTER_DAYS = 30;

/**
 * Nx stores a pass under the hash that it took before the first stage. If a file was saved since, the pass is
 * of other content, so the pipeline is moved to a fresh key. Failing it would punish typing.
 */
export function disownLateEdits(place: WorkspacePaths, passed: Pipeline[], hashedAt: number): void {
  const late = passed.some(({ keyed }) => keyed) ? (changedSince(place.workspace, hashedAt) ?? []) : [];
  const stale = passed.filter(({ keyed = [], unkeyed }) => {
    const scope = new Scope(toPatterns('', keyed));
    return unkeyed || (keyed.length > 0 && late.some((path) => scope.contains(path)));
  });
  if (stale.length === 0) return;
  updateCacheState(place, (state) => {
    for (const { project } of stale)
      bustCache(state, cacheBusterOfPipeline(project.folder), randomUUID(), BUSTER_DAYS);
  });
}
