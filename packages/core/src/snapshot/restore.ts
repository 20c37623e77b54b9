import { gitFolderOf, isWithin } from '#disk';
import { reverseChanges } from './edits';
import { type Change, type Entry, sameEntry } from './folders';
import { wasSavedSince } from './on-disk';
import { saveRescue } from './rescue';
import type { RunChanges } from './run-changes';
import type { Snapshot, Tree } from './tree';
import { type Obstacle, writeChanges } from './write';

export interface FileRestore {
  /** The files that were put back. */
  restored: string[];
  /** Changed by someone else since the run changed them, and so left alone. */
  conflicts: string[];
  obstacles: Obstacle[];
  /** Holds what the restore replaced or removed. */
  rescue?: string;
}

export interface RestoreRequest {
  runId: string;
  /** The tree as it is now. */
  current: Snapshot;
  /** Restore conflicts too. */
  force?: boolean;
  /** False where nothing in the tree can be the user's. */
  rescue?: boolean;
  /** Paths that are the user's, whatever they hold. */
  isUsers?(path: string): boolean;
}

/** Takes a run's changes back, once what they replace is safe in a rescue. */
export function restoreFiles(
  tree: Tree,
  runChanges: Pick<RunChanges, 'inside' | 'shared'>,
  request: RestoreRequest,
): FileRestore {
  const now = (path: string) => tree.folders.lookup(request.current.tree, path);
  const pending = runChanges.inside.filter(
    (change) => !sameEntry(now(change.path), change.before) && !isNewGitObject(change, runChanges.inside),
  );
  const conflicts = pending
    .filter(
      (change) =>
        !request.force &&
        (!isAsLeft(now(change.path), change) || (isFileChange(change) && request.isUsers?.(change.path))),
    )
    .map(({ path }) => path);
  // Half a `.git` is no repository, so one conflict in it leaves all of it.
  const spared = new Set(conflicts.map((path) => gitFolderOf(path) ?? path));
  const steps = pending
    .filter(({ path }) => !spared.has(gitFolderOf(path) ?? path))
    .map(({ path, before }) => ({ path, before: now(path), after: before }));

  const isRescued = steps.length > 0 && request.rescue !== false;
  const rescue = isRescued ? saveRescue(tree, request.runId, reverseChanges(steps)) : undefined;
  // The rescue has a file as the snapshot found it, and so not a save that came after.
  const saved = isRescued ? steps.filter(({ path, before }) => wasSavedSince(tree.root, path, before)) : [];
  for (const { path } of saved) spared.add(path);
  const obstacles = writeChanges(
    tree,
    steps.filter(({ path }) => !spared.has(path)),
  );
  const blocked = new Set([...obstacles, ...saved].map(({ path }) => path));
  return {
    restored: steps.filter((step) => isFileChange(step) && !blocked.has(step.path)).map(({ path }) => path),
    conflicts: [...new Set([...spared, ...(request.force ? [] : runChanges.shared)])],
    obstacles,
    rescue,
  };
}

/** Whether a change concerns a file or a link, as opposed to a folder alone. */
export function isFileChange({ before, after }: Change): boolean {
  return [before, after].some((entry) => entry && entry.type !== 'folder');
}

/** Whether a path is as the run left it, or as a restore that was cut short did. */
function isAsLeft(current: Entry | undefined, { before, after }: Change): boolean {
  if (sameEntry(current, after)) return true;
  if (current) return current.type === 'folder' && [before?.type, after?.type].includes('folder');
  return (
    before !== undefined && after !== undefined && (before.type === 'folder') !== (after.type === 'folder')
  );
}

/** A nested repository that stays keeps its new objects: they are the commits we promise to keep. */
function isNewGitObject({ path, before }: Change, all: readonly Change[]): boolean {
  const folder = before ? undefined : gitFolderOf(path);
  if (!folder || !isWithin(`${folder}/objects`, path)) return false;
  return !all.some((change) => change.path === folder && !change.before);
}
