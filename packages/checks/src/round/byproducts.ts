// What the checks write, such as junit.xml, would otherwise be in the patch.
import { join, posix } from 'node:path';
import { type Change, Scope, type SnapshotId } from '#core';
import { isWithin, lastProjectGraph, listGitFiles, treePath } from '#disk';
import { nameSome } from '#terminal';
import { listOutputs } from '../nx/outputs';
import { isManifest } from '../packages/manifests';
import type { CheckResult } from '../judge/result';
import type { CheckSite } from '../run/site';

/**
 * Takes back the untracked files that changed since a round began, if its tasks declare them as outputs. Where nobody
 * else can have saved a file, as in CI, every new one is the checks'.
 */
export function discardByproducts(
  results: readonly CheckResult[],
  before: SnapshotId,
  site: CheckSite,
): void {
  const { tree, place, context } = site;
  const after = tree.takeSnapshot();
  if (after.content === before.content) return;
  const changes = tree.changes(before, after);
  const tracked = new Set(listGitFiles(place.root, 'tracked'));
  const isOutput = matchOutputs(results, tracked, site);
  const isAlone = tree.isolated || tree.isUnattended;
  const isByproduct = (change: Change) =>
    change.after?.type === 'file' &&
    !tracked.has(change.path) &&
    (isOutput(change.path) || (isAlone && !change.before));
  const files = changes.filter(isByproduct);
  if (files.length === 0) return;

  const others = changes.filter((change) => change.after?.type !== 'folder' && !isByproduct(change));
  const folders = changes.filter(
    (change) =>
      !change.before &&
      change.after?.type === 'folder' &&
      !others.some(({ path }) => isWithin(change.path, path)),
  );
  tree.discard([...folders, ...files]);
  context.logger.warn(
    `Discarded what the checks wrote to ${nameSome(files.map(({ path }) => path))}. To keep that out of git's way, add it to .gitignore.`,
  );
}

/** Where a task names its edits, what the checks are known to have rewritten is among them. Any other change may be a save. */
export function adoptRewrites(results: readonly CheckResult[], before: SnapshotId, site: CheckSite): void {
  const { tree, workspace, context } = site;
  if (!tree.namesEdits) return;
  const { inside } = tree.edits(before, tree.takeSnapshot());
  if (inside.length === 0) return;
  const graph = lastProjectGraph(workspace, context.env);
  const ofSources = new Set(['', ...graph.flatMap(({ folder }) => [folder, posix.join(folder, 'src')])]);
  const declared = results.flatMap(({ task, status }) =>
    task && status !== 'blocked' ? listOutputs(graph, task) : [],
  );
  const outputs = new Scope(declared.filter(({ base, negated }) => negated || !ofSources.has(base)));
  const isRewritten = (path: string) =>
    path.endsWith('.snap') || outputs.contains(treePath(workspace, join(tree.root, path)) ?? '..');
  tree.adopt(inside.filter(({ path }) => isRewritten(path)));
}

/** A formatter or a generator may declare a folder of sources as its output, and the user saves files there too. */
function matchOutputs(
  results: readonly CheckResult[],
  tracked: ReadonlySet<string>,
  { workspace, context, tree }: CheckSite,
): (path: string) => boolean {
  const graph = lastProjectGraph(workspace, context.env);
  const inWorkspace = (path: string) => treePath(workspace, join(tree.root, path)) ?? '..';
  const manifests = tree
    .listFiles(tree.start)
    .filter((path) => isManifest(path) || path.endsWith('project.json'));
  const sources = [...tracked, ...manifests].map(inWorkspace);

  const scopes = results
    .flatMap(({ task, status }) => (task && status !== 'blocked' ? [listOutputs(graph, task)] : []))
    .flatMap((outputs) => {
      const exceptions = outputs.filter(({ negated }) => negated);
      return outputs.filter(({ negated }) => !negated).map((output) => new Scope([output, ...exceptions]));
    });
  const holdsSources = new Map<Scope, boolean>();
  const isOfProducts = (scope: Scope) => {
    if (!holdsSources.has(scope))
      holdsSources.set(
        scope,
        sources.some((source) => scope.contains(source)),
      );
    return !holdsSources.get(scope);
  };
  return (path) => scopes.some((scope) => scope.contains(inWorkspace(path)) && isOfProducts(scope));
}
