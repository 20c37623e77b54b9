import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { ancestorsOf, askGit, unlessMissing } from '#disk';

/** The files that git does not ignore and that were written or deleted after a time. Without git there is no telling. */
export function changedSince(workspace: string, time: number): string[] | undefined {
  const listed = askGit(workspace, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  return listed?.split('\0').filter((path) => path && changedAt(workspace, path) > time);
}

/**
 * The files that differ from where the branch left a base, with uncommitted and new ones. If git cannot tell, as in a
 * shallow clone, that is all of them.
 */
export function changedFrom(workspace: string, base: string): { paths: string[]; isKnown: boolean } {
  const list = (...args: string[]) => (askGit(workspace, args) ?? '').split('\0').filter(Boolean);
  const fork = [base, `origin/${base}`]
    .map((ref) => askGit(workspace, ['merge-base', '--end-of-options', ref, 'HEAD']))
    .find(Boolean);
  const tracked = fork
    ? list('diff', '-z', '--name-only', '--no-renames', '--relative', fork, '--')
    : list('ls-files', '-z');
  return {
    paths: [...tracked, ...list('ls-files', '-z', '--others', '--exclude-standard')],
    isKnown: fork !== undefined,
  };
}

/** Of a deleted file, only the folder above can tell. */
function changedAt(workspace: string, path: string): number {
  for (const up of [path, ...ancestorsOf(path), '']) {
    const stat = unlessMissing(() => lstatSync(join(workspace, up)));
    if (stat) return stat.ctimeMs;
  }
  return 0;
}
