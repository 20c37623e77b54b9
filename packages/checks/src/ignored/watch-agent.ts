// No patch holds a file that git ignores, so no pass may rest on an agent's edit to one.
import type { TaskTree } from '#core';
import { Refusal } from '#disk';
import { nameSome } from '#terminal';
import type { RunSite } from '../prepare/site';
import { Backup } from './backup';
import { doubtsOf } from './doubts';
import type { IgnoredEdit } from './file-state';
import { findEdits } from './find-edits';
import { matchProducts, matchReadable } from './kinds-of-file';
import { listWatchedFiles } from './watched-files';

/** The kernel's clock for file times lags by less than this. */
const CLOCK_TICK_MS = 10;

/** By the root of the tree. */
const backups = new Map<string, Backup>();

/**
 * Lets an agent work, and then puts back the packages and build outputs that changed. Any other ignored file may have
 * been saved by the user, so it stays, and is set aside while the checks run. `only` are the ignored paths that it can reach.
 */
export async function watchIgnoredFiles<T>(
  site: RunSite,
  work: () => Promise<T>,
  only?: string[],
): Promise<T> {
  const { tree } = site;
  const backup = backups.get(tree.root) ?? new Backup(tree.root);
  backups.set(tree.root, backup);
  const copies = {
    backup,
    madeAt: Date.now(),
    byPath: backup.update(listWatchedFiles(tree.root, only ?? tree.listIgnored())),
  };
  try {
    return await work();
  } finally {
    const ignoredPaths = only ?? tree.listIgnored();
    const { edits, lost } = findEdits(copies, listWatchedFiles(tree.root, ignoredPaths), site);
    if (edits.length > 0) settleEdits(edits, ignoredPaths, site);
    refuseLost(lost);
  }
}

/** The ignored files of a copy that have been written since a moment. */
export function listIgnoredEdits(copy: TaskTree, since: number): string[] {
  const files = [...listWatchedFiles(copy.root, copy.listIgnored())];
  return files.flatMap(([path, { ctimeMs }]) => (ctimeMs >= since - CLOCK_TICK_MS ? path : [])).sort();
}

function settleEdits(edits: IgnoredEdit[], ignoredPaths: string[], site: RunSite): void {
  const { tree, workspace, context } = site;
  const isProduct = matchProducts(site);
  const others = edits.filter((edit) => !isProduct(edit));
  const readable = others.filter(matchReadable(others, tree.root));
  const isAlone = tree.isolated || tree.isUnattended;
  // To bring back a deleted file costs nobody any work.
  const isUnwanted = ({ after }: IgnoredEdit) => isAlone || after === undefined;
  const unwanted = [...edits.filter(isProduct), ...readable.filter(isUnwanted)];

  const doubts = doubtsOf(workspace);
  if (unwanted.length > 0) doubts.putBack(unwanted, tree.rescueIgnored(unwanted), context);
  const doubted = readable.filter((edit) => !isUnwanted(edit));
  doubts.add(doubted, ignoredPaths, site);
}

function refuseLost(paths: string[]): void {
  if (paths.length === 0) return;
  throw new Refusal(
    `${nameSome(paths)} changed while the agent worked. Git ignores that, and no copy could be kept. Install the packages anew`,
  );
}
