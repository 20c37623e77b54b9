// The manifests that the package manager installs for. That of an example or a fixture is not among them.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type * as Tinyglobby from 'tinyglobby';
import { readIfFile } from '#disk';
import type { Installation, Reader } from './adapters/adapter';

/** Where pnpm and Yarn have their catalogs and overrides. */
export const SETTINGS_FILES = ['pnpm-workspace.yaml', '.yarnrc.yml'];

export function readerOf({ folder }: Pick<Installation, 'folder'>): Reader {
  return (path) => readIfFile(join(folder, path));
}

/** From the installation's folder, the root's first. */
export function listMembers(installation: Installation): string[] {
  const { folder, manager } = installation;
  const members = new Set(['']);
  for (const member of members) {
    const globs = manager.listMemberGlobs(readerOf(installation), member);
    for (const found of globs.length > 0 ? findFolders(globs, join(folder, member)) : []) {
      const path = posix.join(member, found).replace(/^\.$/, '');
      // pnpm can keep a lockfile for each member, which makes each an installation.
      const isApart = manager.program === 'pnpm' && existsSync(join(folder, path, 'pnpm-lock.yaml'));
      if (!isApart) members.add(path);
    }
  }
  return [...members].map((member) => posix.join(member, 'package.json'));
}

function findFolders(globs: string[], cwd: string): string[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- every Nx command loads this package
  const { globSync } = require('tinyglobby') as typeof Tinyglobby;
  const patterns = globs.map((glob) => glob.replace(/\/*$/, '/package.json'));
  const ignore = ['**/node_modules/**', '**/bower_components/**'];
  return globSync(patterns, { cwd, ignore, expandDirectories: false }).map(posix.dirname).sort();
}
