// The manifests of a workspace, and the packages that are installed for them.
import { dirname, join } from 'node:path';
import { installationAt, isManifest } from '#checks';
import { isFile, listPaths, readIfFile, treePath } from '#disk';
import type { RepairStep } from '#repair';
import type { Reader } from './bumps';

const OF_TESTS = /(^|\/)(node_modules|(__)?fixtures(__)?|__tests__|test-data)\//;

/** Paths start at the workspace's root. A folder with a lockfile of its own is another installation. */
export function listPackageFiles({ workspace, tree }: RepairStep): { manifests: string[]; lockfile: string } {
  const installation = installationAt(workspace, tree.root);
  const isOurs = (path: string) => {
    const nearest = installationAt(dirname(join(workspace, path)), tree.root);
    return nearest?.folder === installation?.folder || !nearest || !isFile(nearest.lockfile);
  };
  const manifests = listPaths(workspace, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
    .filter((path) => isManifest(path) && !OF_TESTS.test(path) && isOurs(path))
    .sort((left, right) => left.split('/').length - right.split('/').length);
  return {
    manifests,
    lockfile: (installation && treePath(workspace, installation.lockfile)) ?? 'package-lock.json',
  };
}

export function readerOf({ workspace }: Pick<RepairStep, 'workspace'>): Reader {
  return (path) => readIfFile(join(workspace, path));
}
