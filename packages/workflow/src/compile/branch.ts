import { join, posix } from 'node:path';
import { changedFrom, defaultBaseOf, diffFromBase, refuseBase } from '#checks';
import { isFile, isWithin } from '#disk';
import type { Job } from '../job/prepare';

const DIFF_CHARACTERS = 60_000;

/** The value of `branch.base`, `branch.files` or `branch.diff`. The last two are of the job's folder alone. */
export function readBranch(
  name: string,
  { base, folder }: Pick<Job, 'base' | 'folder'>,
  workspace: string,
): string {
  if (base === undefined) refuseBase(workspace, defaultBaseOf(workspace));
  if (name === 'base') return base;
  const own = changedFrom(workspace, base).paths.filter((path) => isWithin(folder, path));
  const paths = own.sort().map((path) => posix.relative(`/${folder}`, `/${path}`));
  const root = join(workspace, folder);
  if (name === 'diff') return diffFromBase(root, base, paths, DIFF_CHARACTERS);
  return paths.filter((path) => isFile(join(root, path))).join('\n');
}
