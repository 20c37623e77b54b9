// No patch holds a file that git ignores, so no pass may rest on an agent's edit to one.
import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { Scope } from '#core';
import { lastProjectGraph, readIfThere, Refusal, treePath } from '#disk';
import { nameSome } from '#terminal';
import { listOutputs } from '../nx/outputs';
import { wasInstalledSince } from '../packages/install';
import { installationAt } from '../packages/managers';
import type { RunSite } from '../prepare/site';
import { Backup, type Copy, isUntouched } from './backup';
import { type IgnoredEdit, isSameState, readState, writeStates } from './file-state';
import { doubtEdits, notePutBack } from './set-aside';
import { isOfPackages, listWatchedFiles } from './watched-files';

/** The agent's own Nx would store a pass that rests on such an edit, and the checks would replay it. */
export const AGENT_ENV = { NX_SKIP_NX_CACHE: 'true' };
const PACKAGE = /^(.*node_modules\/((?:@[^/]+\/)?[^/.@][^/]*))\//;

/** By the root of the tree. */
const backups = new Map<string, Backup>();

/**
 * Lets an agent work, and then puts back the packages and build outputs that changed. Any other ignored file may have
 * been saved by the user, so it stays, and is set aside while the checks run.
 */
export async function watchIgnoredFiles<T>(site: RunSite, work: () => Promise<T>): Promise<T> {
  const { tree } = site;
  const backup = backups.get(tree.root) ?? new Backup(tree.root);
  backups.set(tree.root, backup);
  const startedAt = Date.now();
  const copies = backup.update(listWatchedFiles(tree.root, tree.listIgnored()));
  try {
    return await work();
  } finally {
    const files = listWatchedFiles(tree.root, tree.listIgnored());
    const touched = leaveInstalled(findTouched(copies, files), site, startedAt);
    const lost = touched.filter((path) => isLost(copies.get(path), files.get(path)));
    const edits = touched
      .filter((path) => !copies.has(path) || copies.get(path)?.place)
      .map((path): IgnoredEdit => {
        const file = join(tree.root, path);
        const copy = copies.get(path);
        return { path, file, before: copy && backup.read(copy), after: readState(file) };
      })
      .filter(({ before, after }) => !isSameState(before, after));
    settleEdits(edits, site);
    refuseLost(lost);
  }
}

function findTouched(copies: ReadonlyMap<string, Copy>, files: ReadonlyMap<string, Stats>): string[] {
  const touched = [...files.keys()].filter((path) => !copies.has(path));
  for (const [path, copy] of copies) {
    const stats = files.get(path);
    if (!stats || !isUntouched(copy.stats, stats)) touched.push(path);
  }
  return touched.sort();
}

/** The agent, or the user, may have installed. What that did to the packages of the lockfile is no edit. */
function leaveInstalled(touched: string[], { workspace, tree }: RunSite, startedAt: number): string[] {
  const installation = installationAt(workspace, tree.root);
  if (!installation || !wasInstalledSince(installation, startedAt)) return touched;
  const lockfile = readIfThere(installation.lockfile);
  const touchedPaths = new Set(touched);
  const isInstalled = (path: string) => {
    const [, folder, name = ''] = PACKAGE.exec(path) ?? [];
    if (folder === undefined) return isOfPackages(path) || /(^|\/)\.(pnp\.|yarn\/)/.test(path);
    const manifest = `${folder}/package.json`;
    const isWanted = lockfile?.includes(name) !== false || !readIfThere(join(tree.root, manifest));
    return touchedPaths.has(manifest) && isWanted;
  };
  return touched.filter((path) => !isInstalled(path));
}

function settleEdits(edits: IgnoredEdit[], site: RunSite): void {
  if (edits.length === 0) return;
  const { tree } = site;
  const isProduct = matchProducts(site);
  const isAlone = tree.isolated || tree.isUnattended;
  const rescue = tree.rescueIgnored(edits);
  const products = edits.filter((edit) => isAlone || isProduct(edit));
  const productPaths = new Set(products.map(({ path }) => path));
  const others = edits.filter(({ path }) => !productPaths.has(path));

  writeStates(products, 'before');
  if (products.length > 0) notePutBack(products, rescue, site);
  if (others.length > 0) doubtEdits(others, rescue, site);
}

/** Nobody types in these. A build's record of what is up to date must go back with its outputs. */
function matchProducts({ workspace, context }: RunSite): (edit: IgnoredEdit) => boolean {
  const graph = lastProjectGraph(workspace, context.env);
  const tasks = graph.flatMap(({ name, targets }) =>
    Object.keys(targets).map((target) => ({ project: name, target })),
  );
  // An output that is a whole project, as a formatter may declare, holds the user's files too.
  const folders = new Set(['', ...graph.map(({ folder }) => folder)]);
  const patterns = tasks.flatMap((task) => listOutputs(graph, task));
  const outputs = new Scope(patterns.filter(({ base, negated }) => !negated && !folders.has(base)));
  return ({ path, file }) =>
    isOfPackages(path) ||
    path.endsWith('.tsbuildinfo') ||
    outputs.contains(treePath(workspace, file) ?? '..');
}

/** It has been written, and there is no copy of it. */
function isLost(copy: Copy | undefined, stats: Stats | undefined): boolean {
  return copy !== undefined && !copy.place && copy.stats.mtimeMs !== stats?.mtimeMs;
}

function refuseLost(paths: string[]): void {
  if (paths.length === 0) return;
  throw new Refusal(
    `${nameSome(paths)} changed while the agent worked. Git ignores that, and no copy could be kept. Install the packages anew`,
  );
}
