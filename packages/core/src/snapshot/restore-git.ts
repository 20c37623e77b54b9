import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gitFolderOf, messageOf } from '#disk';
import { strandedTip } from './own-moves';
import { keepCommit, Repository, type RepositoryState, resetHead, resetIndex, sameHead } from './repository';
import type { FileRestore, RestoreRequest } from './restore';
import { type RepositoryMove, sameState } from './run-changes';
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
  moves: readonly RepositoryMove[],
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
  for (const { folder, before } of due) {
    const now = states.get(folder);
    const tip = tips.get(folder);
    const kept = [now?.commit !== before.commit && now?.commit, tip && !tip.isRuns && tip.commit].filter(
      (commit) => typeof commit === 'string',
    );
    const refOf = (commit: string) => `refs/knack/${request.runId}/${commit.slice(0, 12)}`;
    const keptAs = kept.map(refOf).join(' and ') || undefined;
    try {
      for (const commit of kept) keepCommit(join(tree.root, folder), refOf(commit), commit);
      report.repositories.push({
        folder,
        head: !sameHead(before, now),
        index: before.staged !== now?.staged,
        keptAs,
      });
    } catch (error) {
      failed(folder, error);
    }
  }

  const files = restoreFiles();
  for (const { folder, head, index } of report.repositories) {
    const before = due.find((move) => move.folder === folder)?.before;
    const path = join(tree.root, folder);
    // A nested repository that was deleted outside `writes` stays deleted.
    if (!before || (folder && !existsSync(join(path, '.git')))) continue;
    if (files.conflicts.some((conflict) => gitFolderOf(conflict) === `${folder}/.git`)) continue;
    try {
      Repository.open(path);
      if (index) await resetIndex(path, before, tree.objects, request.startedAt);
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
