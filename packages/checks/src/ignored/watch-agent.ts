// No patch holds a file that git ignores, so no pass may rest on an agent's edit to one.
import { rmSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { TaskTree } from '#core';
import { isWithin, Refusal } from '#disk';
import { nameSome } from '#terminal';
import { Backup, openBackup } from './backup';
import { doubtsOf } from './doubts';
import type { IgnoredEdit } from './file-state';
import { findEdits } from './find-edits';
import { matchProducts, matchReadable } from './kinds-of-file';
import { type Call, locateRecords, recordCall } from './records';
import { listWatched, type Watched, type WatchSite } from './watched-files';

/** The kernel's clock for file times lags by less than this. */
const CLOCK_TICK_MS = 10;

/**
 * Lets an agent work, and then puts back the packages and build outputs that changed. Any other ignored file may have
 * been saved by the user, so it stays, and is set aside while the checks run. `only` are the ignored paths that it can reach.
 */
export async function watchIgnoredFiles<T>(
  site: WatchSite,
  work: () => Promise<T>,
  only?: string[],
): Promise<T> {
  const { tree, workspace, context } = site;
  const backup = openBackup(tree.root, locateRecords(tree.place));
  const call: Call = {
    workspace: relative(tree.root, workspace),
    only,
    madeAt: Date.now(),
    backup: basename(backup.file),
    copies: [...backup.update(tree.root, listWatched(tree, only).files)],
  };
  // After a kill, a copy gets its ignored files anew.
  const file = tree.isolated ? undefined : recordCall(tree.place, context.runId, call);
  try {
    return await work();
  } finally {
    settle({ ...call, file }, backup, site);
  }
}

/** For a call during which its run died. */
export function settleCall(call: Call & { file: string }, site: WatchSite, diedAt: number): void {
  const backup = new Backup(join(dirname(call.file), call.backup), 'r');
  try {
    settle(call, backup, site, diedAt);
  } finally {
    backup.close();
  }
}

/** The ignored files of a copy that have been written since a moment. */
export function listIgnoredEdits(copy: TaskTree, since: number): string[] {
  const files = [...listWatched(copy).files];
  return files.flatMap(([path, { ctimeMs }]) => (ctimeMs >= since - CLOCK_TICK_MS ? path : [])).sort();
}

function settle(call: Call & { file?: string }, backup: Backup, site: WatchSite, diedAt?: number): void {
  const watched = listWatched(site.tree, call.only);
  const { edits, lost } = findEdits(
    { backup, byPath: new Map(call.copies), madeAt: call.madeAt },
    watched,
    site,
  );
  if (edits.length > 0) settleEdits(edits, watched, site, diedAt);
  if (call.file) rmSync(call.file, { force: true });
  refuseLost(lost);
}

function settleEdits(edits: IgnoredEdit[], watched: Watched, site: WatchSite, diedAt?: number): void {
  const { tree, workspace, context } = site;
  const isProduct = matchProducts(site);
  const isLaterSave = ({ after }: IgnoredEdit) => (after?.stats.ctimeMs ?? 0) > (diedAt ?? Infinity);
  const others = edits.filter((edit) => !isProduct(edit) && !isLaterSave(edit));
  const isReadable = matchReadable(others, tree.root);
  const readable = others.filter((edit) => isReadable(edit) || watched.isHidden(edit.path));
  const isAlone = tree.isolated || tree.isUnattended;
  // To bring back a deleted file costs nobody any work.
  const isUnwanted = ({ after }: IgnoredEdit) => isAlone || after === undefined;
  const unwanted = [...edits.filter(isProduct), ...readable.filter(isUnwanted)];

  const doubts = doubtsOf(workspace);
  if (unwanted.length > 0) doubts.putBack(unwanted, tree.rescueIgnored(unwanted), context);
  const doubted = readable.filter((edit) => !isUnwanted(edit));
  for (const ignoredPath of watched.paths) {
    const fresh = doubted.filter(({ path }) => isWithin(ignoredPath, path));
    if (fresh.length > 0) doubts.add({ ignoredPath, edits: fresh, isInherited: diedAt !== undefined }, site);
  }
}

function refuseLost(paths: string[]): void {
  if (paths.length === 0) return;
  throw new Refusal(
    `${nameSome(paths)} changed while the agent worked. Git ignores that, and no copy could be kept. Install the packages anew`,
  );
}
