import { entriesIn, type PreparedJob } from '#workflow';

/** Whether a job's edits are proposed and then applied, which takes an invocation. Any other job can run in place. */
export function mustPropose(prepared: PreparedJob): boolean {
  const { approve, isolation } = prepared.definition.settings;
  return Boolean(approve) || isolation === 'worktree' || mayBePromoted(prepared);
}

/** Whether its edits must be proposed first, since they may turn out to need a decision. */
export function mayBePromoted({ definition, config }: PreparedJob): boolean {
  if (definition.settings.edits === false) return false;
  return (
    Object.values(config.decisions?.limits ?? {}).some((limit) => limit !== false) ||
    entriesIn(definition).some(isMarked)
  );
}

export function isMarked({ kind, spec }: ReturnType<typeof entriesIn>[number]): boolean {
  return spec.if !== false && (kind.key === 'adr' || ('complex' in spec && spec.complex === true));
}
