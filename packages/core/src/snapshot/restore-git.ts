import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gitFolderOf, messageOf } from '#disk';
import { strandedTip } from './own-moves';
import { Repository, type RepositoryState, sameHead } from './repository';
import { keepCommit, resetEntries, resetHead, resetIndex } from './reset-git';
import type { FileRestore, RestoreRequest } from './restore';
import { type OwnMove, sameState } from './run-changes';
import type { Tree } from './tree';

export interface GitRestore extends Pick<FileRestore, 'conflicts' | 'obstacles'> {
  /** What was put back, per repository; the tree's own is the folder ''. */
  repositories: { folder: string; head: boolean; index: boolean; keptAs?: string }[];
}

/**
 * Puts HEAD and the index back in each repository where the run moved them. `restoreFiles` runs in the
 * middle: after new commits have a ref, and before a deleted nested repository is asked for.
 */
export async function restoreWithGit(
  tree: Tree,
  moves: readonly OwnMove[],
  request: RestoreRequest & { startedAt: number; ended: boolean },
  restoreFiles: () => FileRestore,
): Promise<FileRestore & GitRestore> {
  const states = new Map(request.current.repositories);
  const report: GitRestore = { repositories: [], conflicts: [], obstacles: [] };
  const failed = (folder: string, error: unknown) =>
    report.obstacles.push({ path: join(folder, '.git'), reason: messageOf(error) });

  const tips = new Map(
    moves.map((move) => [move.folder, strandedTip(tree.root, move, states.get(move.folder)?.branch)]),
  );
  const due = moves.filter(({ folder, before, after }) => {
    const now = states.get(folder);
    if (sameState(before, now)) return false;
    const committedSince = request.ended && tips.get(folder)?.isRuns === false;
    if (request.force || (isAsLeft(now, before, after) && !committedSince)) return true;
    report.conflicts.push(join(folder, '.git'));
    return false;
  });
  for (const { folder, before, only } of due) {
    const now = states.get(folder);
    const tip = tips.get(folder);
    const head = only?.head !== false && !sameHead(before, now);
    const index = only?.staged.length !== 0 && before.staged !== now?.staged;
    const left = [now?.commit !== before.commit && now?.commit, tip && !tip.isRuns && tip.commit];
    const kept = head ? left.filter((commit) => typeof commit === 'string') : [];
    const refOf = (commit: string) => `refs/knack/${request.runId}/${commit.slice(0, 12)}`;
    const keptAs = kept.map(refOf).join(' and ') || undefined;
    try {
      for (const commit of kept) keepCommit(join(tree.root, folder), refOf(commit), commit);
      report.repositories.push({ folder, head, index, keptAs });
    } catch (error) {
      failed(folder, error);
    }
  }

  const files = restoreFiles();
  for (const { folder, head, index } of report.repositories) {
    const { before, only } = due.find((move) => move.folder === folder) ?? {};
    const path = join(tree.root, folder);
    // A nested repository that was deleted outside `writes` stays deleted.
    if (!before || (folder && !existsSync(join(path, '.git')))) continue;
    if (files.conflicts.some((conflict) => gitFolderOf(conflict) === `${folder}/.git`)) continue;
    try {
      Repository.open(path);
      if (index && only) resetEntries(path, before, tree.objects, only.staged);
      else if (index) await resetIndex(path, before, tree.objects, request.startedAt);
      if (head) resetHead(path, before);
    } catch (error) {
      failed(folder, error);
    }
  }
  return {
    ...files,
    repositories: report.repositories,
    conflicts: [...new Set([...files.conflicts, ...report.conflicts])],
    obstacles: [...files.obstacles, ...report.obstacles],
  };
}

/** Each part is as the run left it, or already put back by a restore that was cut short. */
function isAsLeft(
  now: RepositoryState | undefined,
  before: RepositoryState,
  after?: RepositoryState,
): boolean {
  if (!now) return !after;
  return (['branch', 'commit', 'staged'] as const).every((part) =>
    [before[part], after?.[part]].includes(now[part]),
  );
}
