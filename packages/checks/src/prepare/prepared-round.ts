import { type NxTask, readNxOutput } from '#diagnose';
import { isOutOfSync, mayBeOutOfSync } from '../nx/sync';
import type { CheckResult } from '../judge/result';
import { installEdits } from './install-after-edits';
import type { RunSite } from './site';
import { syncTree } from './sync-after-edits';

/**
 * Runs a round of checks on the packages that the tree asks for. If the workspace proves to be out of sync, it is
 * synced and the round runs again. Also gives the paths that the sync changed.
 */
export async function runPrepared(
  site: RunSite,
  round: () => Promise<CheckResult[]>,
): Promise<{ results: CheckResult[]; synced: string[] }> {
  await installEdits(site);
  const results = await round();
  const tasks = results.flatMap(({ output, task }) => task ?? tasksIn(output));
  const isDue =
    results.some(({ output }) => isOutOfSync(output)) ||
    mayBeOutOfSync(tasks, site.workspace, site.context.env, { isCopy: site.tree.isolated });
  const synced = isDue && !site.context.signal.aborted ? await syncTree(site) : [];
  if (synced.length === 0) return { results, synced };
  await installEdits(site);
  return { results: await round(), synced };
}

function tasksIn(output: string): NxTask[] {
  return output.includes('nx run ') ? readNxOutput(output).split() : [];
}
