// What has happened to the ignored files since they were copied.
import { join } from 'node:path';
import { isFile, readIfThere } from '#disk';
import { wasInstalledSince } from '../packages/install';
import { installationAt } from '../packages/installation';
import { type Backup, type Copy, isUntouched } from './backup';
import { type IgnoredEdit, isSameState, readState } from './file-state';
import { isOfPackages, type Watched, type WatchSite } from './watched-files';

const PACKAGE = /^(.*node_modules\/((?:@[^/]+\/)?[^/.@][^/]*))\//;

interface Copies {
  backup: Backup;
  byPath: ReadonlyMap<string, Copy>;
  madeAt: number;
}

/** `lost` are the files that have been written, and of which there is no copy. */
export function findEdits(
  copies: Copies,
  { files, isHidden }: Watched,
  site: WatchSite,
): { edits: IgnoredEdit[]; lost: string[] } {
  const edits: IgnoredEdit[] = [];
  const lost: string[] = [];
  for (const path of new Set([...copies.byPath.keys(), ...files.keys()])) {
    const copy = copies.byPath.get(path);
    const stats = files.get(path);
    if (copy && stats && isUntouched(copy.stats, stats)) continue;
    if (copy && !copy.place) {
      if (isOfPackages(path) && copy.stats.mtimeMs !== stats?.mtimeMs) lost.push(path);
      continue;
    }
    const file = join(site.tree.root, path);
    const edit = { path, file, before: copy && copies.backup.read(copy), after: readState(file) };
    if (!isSameState(edit.before, edit.after) && (isHidden(path) || !isBinary(edit))) edits.push(edit);
  }
  const isInstalled = matchInstalled(
    new Set([...edits.map(({ path }) => path), ...lost]),
    copies.madeAt,
    site,
  );
  return {
    edits: edits
      .filter(({ path }) => !isInstalled(path))
      .sort((left, right) => left.path.localeCompare(right.path)),
    lost: lost.filter((path) => !isInstalled(path)),
  };
}

/** Such as the file of a database that is running. */
function isBinary({ path, before, after }: IgnoredEdit): boolean {
  return !isOfPackages(path) && [before, after].some((state) => state?.content.includes(0));
}

/** The agent, or the user, may have installed. A package that this added, removed or replaced by the lockfile is no edit. */
function matchInstalled(changed: ReadonlySet<string>, since: number, { workspace, tree }: WatchSite) {
  const installation = installationAt(workspace, tree.root);
  if (!installation || !wasInstalledSince(installation, since)) return () => false;
  const lockfile = readIfThere(installation.lockfile);
  const isLocked = new Map<string, boolean>();
  return (path: string) => {
    const [, folder, name = ''] = PACKAGE.exec(path) ?? [];
    if (folder === undefined) return isOfPackages(path) || /(^|\/)\.(pnp\.|yarn\/)/.test(path);
    const manifest = `${folder}/package.json`;
    if (!changed.has(manifest)) return false;
    if (!isLocked.has(name)) isLocked.set(name, lockfile === undefined || lockfile.includes(name));
    return isLocked.get(name) || !isFile(join(tree.root, manifest));
  };
}
