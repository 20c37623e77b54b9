import { isCi, maxBytesOf } from '#checks';
import { type Guard, type Snapshot, type Tree, whyNotMirrored } from '#core';
import {
  agentsOf,
  contextIn,
  entriesIn,
  lookupIn,
  outermostLevel,
  patternsOf,
  type PreparedJob,
  runWritten,
  workspaceOf,
} from '#workflow';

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

/** All that it does is to ask agents that we give no way to write. Whatever changes meanwhile is the user's. */
export function cannotWrite(prepared: PreparedJob): boolean {
  const isHeld = agentsOf(prepared).every(
    ({ settings: { type } }) => type !== 'command' && type !== 'person',
  );
  return onlyAsks(prepared) && isHeld && prepared.definition.settings.isolation !== 'worktree';
}

/** It runs no command of its own, and tells each agent not to edit. */
function onlyAsks({ definition }: PreparedJob): boolean {
  return entriesIn(definition).every(({ kind, spec }) => {
    const { edits = true, commands = [] } = spec as { edits?: boolean; commands?: string[] };
    const mayEdit = edits && definition.settings.edits !== false;
    return kind.key === 'workflow' || (kind.key === 'agent' && !mayEdit && commands.length === 0);
  });
}

export function worktreeFor(prepared: PreparedJob): NonNullable<Guard['worktree']> {
  const { definition, place, treeFolder } = prepared;
  const { copy = [], setup } = definition.settings.worktree ?? {};
  const linksPackages = onlyAsks(prepared) && setup === undefined;
  const request = {
    pool: place.pool,
    linksPackages,
    copy: patternsOf(definition, treeFolder, 'worktree.copy', copy),
  };
  if (setup === undefined) return request;
  return {
    ...request,
    async setup(context) {
      const frame = outermostLevel(prepared).frame(context);
      await runWritten(setup, contextIn(frame, context), lookupIn(frame, context), {
        cwd: workspaceOf(frame, context),
      });
    },
  };
}
