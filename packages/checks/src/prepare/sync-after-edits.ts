// `nx sync` is a trusted fixer: its edits are the run's, also outside `writes`.
import type { Change, SnapshotId } from '#core';
import { appliesChanges, isTypeScriptConfig, reproducedBySync, sync, syncedPaths } from '../nx/sync';
import type { RunSite } from './site';

/** By run: the tree that its last sync left. */
const lastSynced = new Map<string, string>();

/** Syncs, and gives the paths that this changed. */
export async function syncTree(site: RunSite): Promise<string[]> {
  const { tree, context } = site;
  if (site.readOnly || !appliesChanges(site.workspace)) return [];
  const before = tree.takeSnapshot();
  if (lastSynced.get(context.runId) === before.content) return [];
  await sync(site);
  const after = tree.takeSnapshot();
  lastSynced.set(context.runId, after.content);

  const { inside, outside } = tree.edits(before, after);
  // In the user's tree, a file that changed meanwhile may be one that they saved.
  const isSure = ({ path, before: entry }: Change) =>
    (tree.isolated || isTypeScriptConfig(path)) && entry?.hash === tree.entryAtStart(path)?.hash;
  const isOwn = ({ path }: Change) => !tree.namesEdits || isTypeScriptConfig(path);
  const sure = [...inside.filter(isOwn), ...outside.filter(isSure)].map(({ path }) => path);
  tree.claim(sure);
  const doubtful = outside.filter((change) => !isSure(change)).map(({ path }) => path);
  const unknown = inside.filter((change) => !isOwn(change)).map(({ path }) => path);
  const proven = [
    ...(await claimSynced(doubtful, tree.start, after, site)),
    ...(await claimSynced(unknown, before, after, site)),
  ];

  const paths = [...sure, ...proven];
  tree.adopt([...inside, ...outside].filter(({ path }) => paths.includes(path)));
  if (paths.length > 0)
    context.logger.warn(`Ran \`nx sync\`, as the workspace was out of sync. It changed ${paths.join(', ')}.`);
  return paths;
}

/** Finds those of some edits that are just what `nx sync` does, whoever made them, and adds them to the run's. */
export async function claimSynced(
  paths: readonly string[],
  from: SnapshotId,
  to: SnapshotId,
  site: RunSite,
): Promise<string[]> {
  const { tree } = site;
  const suspected = new Set(paths.length > 0 && !site.readOnly ? paths.filter(syncedPaths(site)) : []);
  if (suspected.size === 0) return [];
  const { inside, outside } = tree.edits(from, to);
  const edits = [...inside, ...outside].filter(({ path }) => suspected.has(path));
  const earlier = new Map(edits.map(({ path, before }) => [path, tree.text(before)]));
  const synced = await reproducedBySync(tree.root, earlier, site);
  tree.claim(synced);
  return synced;
}
