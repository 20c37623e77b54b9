import type { Host } from '#checks';
import { resumeStored, type RunResult, type StoredRun, type Values } from '#core';
import { type WorkspacePaths, UsageError } from '#disk';
import { type ApplyOrigin, remember, workFor, type WorkOrigin } from '#work';
import { prepareJob, sourcesOf } from '#workflow';
import { applyFor, rememberPass } from '../apply/apply';

export interface Resumption {
  approve?: boolean;
  /** From `--answer`. */
  answer?: string;
  /** From `--input`, over those that the run was started with. */
  inputs?: Values;
  rollback?: boolean;
}

/** Goes on with one run of a workflow's tasks, or one applying of edits. The workflow file is read afresh. */
export async function resumeNestedRun(
  run: StoredRun,
  origin: WorkOrigin | ApplyOrigin,
  place: WorkspacePaths,
  how: Resumption,
  host: Host,
): Promise<RunResult> {
  const { header } = run.state;
  const missing = header.withheld.find((name) => how.inputs?.[name] === undefined);
  if (missing)
    throw new UsageError(
      `The input "${missing}" looked like a secret and was not stored. Give it again: --input ${missing}=...`,
    );
  const prepared = origin.job && (await prepareJob(place, origin.job, { ...header.inputs, ...how.inputs }));
  const { approve, answer, rollback } = how;
  if (origin.step === 'apply' || !prepared) {
    const application = { place, origin: origin as ApplyOrigin, prepared, rollback };
    const { workflow, options } = applyFor(application, host);
    return rememberPass(application, await resumeStored(run, workflow, { ...options, approve }));
  }
  const { isolated = false, proposes = false } = header.guard ?? {};
  const { workflow, options } = workFor(prepared, { isolated, proposes, rollback }, host);
  return remember(
    prepared,
    await resumeStored(run, workflow, { ...options, approve, answer, sources: sourcesOf(prepared) }),
  );
}
