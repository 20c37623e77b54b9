// Keeps the installed packages in step with a run's edits, and with their rollback.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Change, Refreshed, Restored } from '#core';
import { sha256, treePath, unlessMissing } from '#disk';
import { findLag } from '../packages/behind';
import {
  catchUp,
  changedAt,
  findLagAt,
  install,
  type Installer,
  InstallError,
  installUnsaved,
  refuseStaleLockfile,
  wasInstalledSince,
} from '../packages/install';
import { type Installation, installationAt, isLockfile } from '../packages/installation';
import { dependenciesIn, isManifest } from '../packages/manifests';
import { pointFromOrigin } from '../packages/moved-paths';
import type { RunSite } from './site';

const PACKAGES = /(^|\/)(node_modules|\.pnp\.[\w.]+|\.yarn)(\/|$)/;

/** What a run's edits ask of one installation. */
interface Need {
  installation: Installation;
  /** The manifests whose dependencies differ from those at the start. */
  manifests: string[];
  lockfileChanged: boolean;
  /** Empty while all is as it was at the start. */
  key: string;
}

/** By run and then by folder: the key that is installed. `null` means that a task may have installed anything. */
const installed = new Map<string, Map<string, string | null>>();

/** Installs what the edits so far ask for, if that is not installed yet. `lockedOnly` heeds changed lockfiles alone. */
export async function installEdits(site: RunSite, { lockedOnly = false } = {}): Promise<void> {
  const { tree, context } = site;
  const known = installedFor(context.runId);
  for (const need of needsOf(site)) {
    const { installation, manifests, lockfileChanged, key } = need;
    const last = known.get(installation.folder);
    if (key === (last === undefined ? '' : last) || (lockedOnly && !lockfileChanged)) continue;

    known.set(installation.folder, null);
    const updating = manifests.length > 0;
    const cause = updating ? manifests.join(', ') : treePath(tree.root, installation.lockfile);
    const reason = key === '' ? 'an edit to the dependencies was undone' : `${cause} changed`;
    await (updating ? updateLockfile(installation, reason, site) : install(installation, { reason }, site));
    if (tree.isolated) pointFromOrigin(installation, tree);
    // The install may have changed the lockfile.
    const after = needsOf(site).find((one) => one.installation.folder === installation.folder);
    known.set(installation.folder, after?.key ?? key);
  }
  if (!lockedOnly) await followManifests(site);
}

/** What was out of step before the run began. */
async function followManifests(site: RunSite): Promise<void> {
  const { tree, workspace } = site;
  const place = { workspace, root: tree.root };
  // A copy has the packages of the user's tree, which caught up before it was made.
  if (tree.isolated && findLagAt(place).lag?.type !== 'lockfile') return;
  const reason = await catchUp(place, site);
  if (reason === undefined) return;
  if (site.readOnly) refuseStaleLockfile(reason, place);
  await installDeclared(join(workspace, 'package.json'), reason, site);
}

/** A task or an agent may have installed by itself. The lockfile then follows its edit to a manifest. */
export function noteInstalls(site: RunSite): void {
  const known = installedFor(site.context.runId);
  for (const { installation, manifests, key } of needsOf(site)) {
    if (manifests.length > 0) claimLockfile(installation, site);
    if (key !== (known.get(installation.folder) ?? '')) known.set(installation.folder, null);
  }
}

/** Does some work, and looks for installs only if it has touched the lockfile. */
export async function notingInstalls<T>(site: RunSite, work: () => Promise<T>): Promise<T> {
  const stamp = () => changedAt(installationAt(site.context.cwd, site.tree.root)?.lockfile ?? '');
  const before = stamp();
  try {
    return await work();
  } finally {
    if (stamp() !== before) noteInstalls(site);
  }
}

/** Installs a package that a manifest declares and the lockfile lacks. */
export async function installDeclared(manifest: string, reason: string, site: RunSite): Promise<void> {
  const installation = installationAt(dirname(manifest), site.tree.root);
  if (!installation) return;
  await updateLockfile(installation, reason, site);
  if (site.tree.isolated) pointFromOrigin(installation, site.tree);
  for (const {
    key,
    installation: { folder },
  } of needsOf(site))
    if (folder === installation.folder) installedFor(site.context.runId).set(folder, key);
}

/** After a restore: the old packages come back, where new ones were installed during the run. */
export async function reinstall(
  { tree, changes, startedAt }: Restored,
  installer: Installer,
): Promise<Refreshed> {
  installed.delete(installer.context.runId);
  const textOf = (entry: Change['before']) =>
    entry?.type === 'file' ? tree.objects.read(entry.hash).toString() : undefined;
  const files = changes.filter((change) => isLockfile(change.path) || changesDependencies(change, textOf));
  const stale = installationsOf(files, tree.root).flatMap((installation) => {
    const lag = findLag(installation);
    if (lag?.type === 'lockfile' && hasRestoredPackages(installation, changes, tree.root)) return [];
    return lag?.isHidden || wasInstalledSince(installation, startedAt) ? { installation, lag } : [];
  });
  if (stale.length === 0 || !installer.installs) return {};

  const remains = [];
  const reason = 'the edits to the dependencies were taken out';
  for (const { installation, lag } of stale) {
    try {
      if (lag?.type === 'lockfile') await installUnsaved(installation, reason, installer);
      else await install(installation, { reason, isHidden: lag?.isHidden }, installer);
    } catch (error) {
      if (!(error instanceof InstallError)) throw error;
      remains.push(
        `the packages that the run installed are still there. Run \`${installation.manager.program} install\``,
      );
    }
  }
  return remains.length > 0 ? { remains } : { fresh: PACKAGES };
}

/** Where git tracks the map of Plug'n'Play, the restore has brought it back, and an install would edit it again. */
function hasRestoredPackages({ folder }: Installation, changes: readonly Change[], root: string): boolean {
  const map = treePath(root, join(folder, '.pnp.cjs'));
  return changes.some(({ path }) => path === map);
}

function needsOf({ tree, workspace, context }: RunSite): Need[] {
  const around = [context.cwd, workspace].flatMap((folder) => installationAt(folder, tree.root) ?? []);
  if (around.length === 0) return [];
  const textOf = (entry: Change['before']) => tree.text(entry);
  const edits = tree.editsSoFar();
  const changed = edits.filter((change) => changesDependencies(change, textOf));
  const lockfiles = edits.filter(({ path }) => isLockfile(path));
  const earlier = [...installedFor(context.runId).keys()].flatMap(
    (folder) => installationAt(folder, tree.root) ?? [],
  );

  return distinct([...around, ...earlier, ...installationsOf([...changed, ...lockfiles], tree.root)]).flatMap(
    (installation) => {
      const own = changed.filter(
        (one) => installationsOf([one], tree.root)[0]?.folder === installation.folder,
      );
      const asked = own.map(({ path, after }) => dependenciesIn(path, textOf(after)));
      // Nothing can be installed from a broken manifest, and the checks say what is wrong with it.
      if (asked.includes(undefined)) return [];

      const path = treePath(tree.root, installation.lockfile) ?? '';
      const atStart = tree.entryAtStart(path);
      const isEdited = lockfiles.some((one) => one.path === path);
      // Where the run names its edits, any other change to the lockfile is the user's own install.
      const isCovered = isEdited || (atStart !== undefined && !tree.namesEdits);
      const locked = isCovered
        ? unlessMissing(() => sha256(readFileSync(installation.lockfile)))
        : atStart?.hash;
      const lockfileChanged = locked !== atStart?.hash;
      const manifests = own.map((one) => one.path);
      const key = lockfileChanged || own.length > 0 ? JSON.stringify([manifests, asked, locked]) : '';
      return { installation, manifests, lockfileChanged, key };
    },
  );
}

function changesDependencies(
  { path, before, after }: Change,
  textOf: (entry: Change['before']) => string | undefined,
): boolean {
  return isManifest(path) && dependenciesIn(path, textOf(before)) !== dependenciesIn(path, textOf(after));
}

function installationsOf(changes: Change[], root: string): Installation[] {
  return distinct(changes.flatMap(({ path }) => installationAt(dirname(join(root, path)), root) ?? []));
}

function distinct(installations: Installation[]): Installation[] {
  return [...new Map(installations.map((one) => [one.folder, one])).values()];
}

/** Installs what the manifests ask for. What that writes is the run's, even if the run is killed. */
async function updateLockfile(installation: Installation, reason: string, site: RunSite): Promise<void> {
  const paths = claimLockfile(installation, site);
  await site.tree.capture(() => install(installation, { reason, updating: true }, site), paths);
}

function claimLockfile({ folder, lockfile, manager }: Installation, { tree }: RunSite): string[] {
  const files = [lockfile, ...(manager.alsoWrites ?? []).map((path) => join(folder, path))];
  const paths = files.flatMap((file) => treePath(tree.root, file) ?? []);
  tree.claim(paths);
  return paths;
}

function installedFor(runId: string): Map<string, string | null> {
  const known = installed.get(runId) ?? new Map<string, string | null>();
  installed.set(runId, known);
  return known;
}
