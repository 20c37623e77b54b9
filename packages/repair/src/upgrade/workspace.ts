// The manifests of a workspace, and the packages that are installed for them.
import { dirname, join, posix } from 'node:path';
import { installationAt, isManifest } from '#checks';
import { InputError, parseJson } from '#config';
import { isFile, listPaths, readIfThere, treePath } from '#disk';
import type { RepairStep } from '../step';
import type { Reader } from './bumps';

const OF_TESTS = /(^|\/)(node_modules|(__)?fixtures(__)?|__tests__|test-data)\//;

export interface InstalledPackage {
  folder: string;
  version: string;
  manifest: Record<string, unknown>;
}

/** Paths start at the workspace's root. A folder with a lockfile of its own is another installation. */
export function listPackageFiles({ workspace, tree }: RepairStep): { manifests: string[]; lockfile: string } {
  const installation = installationAt(workspace, tree.root);
  const isOurs = (path: string) => {
    const own = installationAt(dirname(join(workspace, path)), tree.root);
    return own?.folder === installation?.folder || !own || !isFile(own.lockfile);
  };
  const manifests = listPaths(workspace, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
    .filter((path) => isManifest(path) && !OF_TESTS.test(path) && isOurs(path))
    .sort((a, b) => a.split('/').length - b.split('/').length);
  return {
    manifests,
    lockfile: (installation && treePath(workspace, installation.lockfile)) ?? 'package-lock.json',
  };
}

export function readerOf({ workspace }: Pick<RepairStep, 'workspace'>): Reader {
  return (path) => (isFile(join(workspace, path)) ? readIfThere(join(workspace, path)) : undefined);
}

/** As Node would find it from a file of the workspace. Yarn's Plug'n'Play keeps none on disk. */
export function findInstalled(name: string, from: string, workspace: string): InstalledPackage | undefined {
  for (let up = posix.dirname(from); ; up = posix.dirname(up)) {
    const folder = join(workspace, up, 'node_modules', name);
    const manifest = readJsonObject(join(folder, 'package.json'));
    if (typeof manifest.version === 'string') return { folder, version: manifest.version, manifest };
    if (up === '.') return undefined;
  }
}

/** A package's broken file is not the user's to mend, and counts as empty. */
export function readJsonObject(file: string): Record<string, unknown> {
  try {
    return Object(parseJson(readIfThere(file) ?? '{}', file).data) as Record<string, unknown>;
  } catch (error) {
    if (error instanceof InputError) return {};
    throw error;
  }
}
