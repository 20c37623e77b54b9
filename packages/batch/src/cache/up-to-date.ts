// A workflow that is run again on the tree that it has just produced does nothing.
import { maxBytesOf } from '#checks';
import { listGainingSecrets, type StoredRun, treeOf, workOf } from '#core';
import { readCacheState, updateCacheState, type WorkspacePaths } from '#disk';
import type { PreparedProject } from '#work';
import type { BatchState } from '../state/batch-state';
import { productKey } from './key';

/** The ids of those whose last result is the tree as it is now. */
export function findUpToDate(place: WorkspacePaths, projects: PreparedProject[]): string[] {
  const { produced } = readCacheState(place);
  const keys = productKeys(projects.filter(({ projectRun }) => produced[projectRun.id]));
  return keys.filter(([id, key]) => produced[id] === key).map(([id]) => id);
}

export function withoutUpToDate(
  { place, notes }: BatchState,
  projects: PreparedProject[],
): PreparedProject[] {
  for (const id of findUpToDate(place, projects)) notes[id] = { upToDate: true };
  return projects.filter(({ projectRun }) => !notes[projectRun.id]);
}

export function rememberProducts(batch: BatchState, projects: PreparedProject[]): void {
  const onlyOutside = ({ state }: StoredRun) => !!state.end?.outside?.length && !state.end.changes?.length;
  const keys = productKeys(
    projects.filter(
      (one) =>
        batch.isCached(one) &&
        batch.stateOf(one).name === 'standing' &&
        !batch.runsOf(one).some((run) => run.state.doubted || wroteSecret(run)) &&
        !batch.runsOf(one).slice(0, 1).some(onlyOutside),
    ),
  );
  if (keys.length > 0)
    updateCacheState(batch.place, ({ produced }) => void Object.assign(produced, Object.fromEntries(keys)));
}

function wroteSecret(run: StoredRun): boolean {
  const tree = treeOf(run);
  return listGainingSecrets(tree, { changes: workOf(tree, run.state).inside }).length > 0;
}

function productKeys(projects: PreparedProject[]): [string, string][] {
  const [first] = projects;
  if (!first) return [];
  const tree = treeOf(first.prepared.place);
  const snapshot = tree.snapshot({ maxBytes: maxBytesOf(first.prepared.config) });
  return projects.map(({ projectRun, prepared }) => [
    projectRun.id,
    productKey(projectRun, prepared, tree, snapshot),
  ]);
}
