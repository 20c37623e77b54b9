import { isCi, maxBytesOf } from '#checks';
import { type Snapshot, type Tree, whyNotMirrored } from '#core';
import { cannotWrite } from '#work';
import { agentsOf, type PreparedJob } from '#workflow';

/** Whether a job works in a copy, and what to tell the user about that. */
export function chooseIsolation(
  prepared: PreparedJob,
  cached: boolean,
  tree: Tree,
  current?: Snapshot,
): { isolated: boolean; warnings?: string[] } {
  const { definition, treeFolder: folder, config } = prepared;
  const { isolation = 'auto', worktree } = definition.settings;
  const agents = agentsOf(prepared);
  const isNeedless = !cached || isCi() || agents.length === 0 || cannotWrite(prepared);
  if (isolation === 'none' || (isolation === 'auto' && isNeedless)) return { isolated: false };
  // A person edits the tree that they have open.
  if (agents.some(({ settings }) => settings.type === 'person')) return { isolated: false };

  const snapshot = current ?? tree.snapshot({ maxBytes: maxBytesOf(config) });
  const reason = whyNotMirrored(tree, snapshot, { setup: worktree?.setup !== undefined, folder });
  if (reason === undefined) return { isolated: true };
  return isolation === 'worktree'
    ? { isolated: true, warnings: [`The copy may not be faithful: ${reason}.`] }
    : { isolated: false, warnings: [`Working in place, because a copy would not be faithful: ${reason}.`] };
}
