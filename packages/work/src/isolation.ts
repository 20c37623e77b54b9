import type { Guard } from '#core';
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
