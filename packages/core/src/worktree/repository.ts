import { copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { askGit, git, listFolder } from '#disk';
import { Repository } from '../snapshot/repository';
import { resetHead } from '../snapshot/reset-git';
import type { Snapshot, Tree } from '../snapshot/tree';
import { mirror } from './mirror';

const SETTINGS = '^(user\\.(name|email)|core\\.(autocrlf|eol|filemode|ignorecase|excludesfile)|filter\\..*)$';

/**
 * Gives a worktree a repository of its own, with the user's history, HEAD and index. It reads the user's
 * objects and writes its own, and can push nowhere, so nothing that git does there reaches the user.
 */
export function cloneRepository({ origin, root, objects }: Tree, snapshot: Snapshot): void {
  const gitFolder = join(root, '.git');
  rmSync(gitFolder, { recursive: true, force: true });
  const state = new Map(snapshot.repositories).get('');
  if (!state) return;

  const { commonFolder, indexFile } = Repository.open(origin);
  const format = askGit(origin, ['rev-parse', '--show-object-format']) ?? 'sha1';
  git(root, ['init', '--quiet', '--template=', `--object-format=${format}`], {
    // The branches are written as `packed-refs`, which another format would not read.
    env: { GIT_DEFAULT_REF_FORMAT: 'files' },
  });
  const write = (path: string, data: string | Buffer) => {
    mkdirSync(dirname(join(gitFolder, path)), { recursive: true });
    writeFileSync(join(gitFolder, path), data);
  };
  write('objects/info/alternates', `${join(commonFolder, 'objects')}\n`);
  write('info/exclude', new Map(snapshot.policy.excludes).get('') ?? '');
  if (state.index) write('index', objects.read(state.index));
  const shared = listFolder(dirname(indexFile)).filter((name) => name.startsWith('sharedindex.'));
  for (const name of shared) copyFileSync(join(dirname(indexFile), name), join(gitFolder, name));
  if (existsSync(join(commonFolder, 'shallow')))
    copyFileSync(join(commonFolder, 'shallow'), join(gitFolder, 'shallow'));
  if (existsSync(join(origin, '.git/modules'))) mirror({ origin, root }, '.git/modules');

  const refs = [
    'for-each-ref',
    '--format=%(objectname) %(refname)',
    'refs/heads',
    'refs/remotes',
    'refs/tags',
  ];
  write('packed-refs', git(origin, refs));
  keepPromises(origin, root);
  resetHead(root, state);
  for (const setting of askGit(origin, ['config', '--local', '-z', '--get-regexp', SETTINGS])?.split('\0') ??
    []) {
    const split = setting.indexOf('\n');
    if (split > 0) git(root, ['config', setting.slice(0, split), setting.slice(split + 1)]);
  }
}

/** A partial clone fetches what it lacks when git needs it, and so must its copy. */
function keepPromises(origin: string, root: string): void {
  const promising =
    askGit(origin, ['config', '--type=bool', '--get-regexp', '^remote\\..*\\.promisor$']) ?? '';
  for (const [index, [, remote]] of [...promising.matchAll(/^remote\.(.+)\.promisor true$/gm)].entries()) {
    const url = askGit(origin, ['ls-remote', '--get-url', '--', String(remote)]);
    if (!url) continue;
    const settings = {
      url: url.includes(':') ? url : resolve(origin, url),
      pushurl: 'a copy cannot push',
      promisor: 'true',
      partialclonefilter: askGit(origin, ['config', `remote.${remote}.partialclonefilter`]),
    };
    for (const [name, value] of Object.entries(settings))
      if (value) git(root, ['config', `remote.missing-objects-${index + 1}.${name}`, value]);
  }
}
