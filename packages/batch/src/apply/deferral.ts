// Which checks an applying leaves to the invocation, which runs them once the edits of all projects are in.
import type { PreparedProject } from '#work';
import { type CheckEntry, listTreeChecks, type PreparedJob } from '#workflow';

/** The checks that must hold on the final tree. A benchmark is not one, as it judges a project's own edits. */
export function checksOf({ projectRun, prepared }: PreparedProject): CheckEntry[] {
  const isChecked = !projectRun.from || projectRun.verified;
  return isChecked ? listTreeChecks(prepared.definition) : [];
}

/** The targets of a check that says nothing but their names. A nested workflow may add to what its checks say. */
export function plainTargetsOf(check: CheckEntry, { job, definition }: PreparedJob): string[] {
  const { kind, spec } = check;
  const { nx = [], id, before, description, ...rest } = spec as CheckEntry['spec'] & { nx?: string[] };
  const isPlain =
    kind.key === 'nx' &&
    definition.verify.includes(check) &&
    !definition.settings.env &&
    Object.values(rest).every((value) => value === undefined);
  return isPlain && nx.every((target) => job.targets?.includes(target) && !target.includes(',')) ? nx : [];
}
