// Which checks an applying leaves to the invocation, which runs them once the edits of all projects are in.
import type { Deferral, PreparedProject } from '#work';
import { type CheckEntry, listTreeChecks, type PreparedJob } from '#workflow';

export function deferredChecks(prepared: PreparedJob, deferral: Deferral | undefined): CheckEntry[] {
  const { verify } = prepared.definition;
  if (deferral === 'all') return listTreeChecks(prepared.definition);
  if (deferral === 'nx') return verify.filter((check) => plainTargetsOf(check, prepared).length > 0);
  return [];
}

/** The checks that must hold on the final tree. A benchmark is not one, as it judges a project's own edits. */
export function checksOf({ projectRun, prepared }: PreparedProject): CheckEntry[] {
  const isChecked = !projectRun.from || projectRun.verified;
  return isChecked ? deferredChecks(prepared, 'all') : [];
}

/** The targets of a check that says nothing but their names. */
export function plainTargetsOf({ kind, spec }: CheckEntry, { job, definition }: PreparedJob): string[] {
  const { nx = [], id, before, description, ...rest } = spec as CheckEntry['spec'] & { nx?: string[] };
  const isPlain =
    kind.key === 'nx' &&
    !definition.settings.env &&
    Object.values(rest).every((value) => value === undefined);
  return isPlain && nx.every((target) => job.targets?.includes(target) && !target.includes(',')) ? nx : [];
}
