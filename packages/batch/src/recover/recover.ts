import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Host } from '#checks';
import { configuration, InputError } from '#config';
import {
  abandonStored,
  childrenOf,
  isResumable,
  resultOf,
  resumeStored,
  rollbackStored,
  type RunResult,
  type StoredRun,
} from '#core';
import { locate, type WorkspacePaths, updateCacheState, UsageError } from '#disk';
import { engineOptions, originOf } from '#work';
import { forgetEdits, unteach } from '#repair';
import { refuseResult } from '../cache/key';
import { resumeInvocation } from '../orchestrate/invocation';
import { resumeNestedRun, type Resumption } from '../orchestrate/resume-nested';

export async function resumeRun(run: StoredRun, how: Resumption, host: Host): Promise<RunResult> {
  const { state } = run;
  const { runId } = state.header;
  if (how.approve && state.end?.status !== 'waiting') {
    throw new UsageError(
      `Run ${runId} is not waiting for approval: it is ${state.end?.status ?? 'unfinished'}.`,
    );
  }
  if (!isResumable(state)) return resultOf(state, run.folder);
  const place = placeOf(run);
  const origin = originOf(run);
  // The tasks are over, so the workflow file is not needed, and may be gone.
  if (state.phase !== 'working')
    return resumeStored(run, { name: state.header.name, tasks: [] }, recoveryOptions(place, host));
  if (!origin)
    throw new UsageError(`Run ${runId} was started from code. Resume it there, with resumeWorkflow.`);
  return origin.step === 'invocation'
    ? resumeInvocation(run, origin, place, how, host)
    : resumeNestedRun(run, origin, place, how, host);
}

export function rollbackRun(
  run: StoredRun,
  { force, reject }: { force?: boolean; reject?: boolean },
  host: Host,
): Promise<RunResult> {
  const parts = [run, ...childrenOf(run.stateDir, run.state.header.runId)];
  unteach(
    placeOf(run),
    parts.map(({ state }) => state.header.runId),
  );
  for (const part of reject ? parts : []) {
    const origin = originOf(part);
    if (!origin || origin.step === 'invocation' || !origin.job) continue;
    forgetEdits(run, part.state.header.runId);
    const patchId = origin.step === 'apply' ? origin.cached?.patchId : undefined;
    const madeHere =
      origin.step === 'work' && origin.job.project && part.state.phase === 'accepted' && !hasApply(run);
    if (patchId || madeHere) refuseResult(run, origin.job, patchId ?? part.state.header.runId);
    updateCacheState(run, ({ produced }) => void delete produced[origin.member ?? '']);
  }
  return rollbackStored(run, { ...recoveryOptions(placeOf(run), host), force });
}

export function abandonRun(run: StoredRun, host: Host): Promise<RunResult> {
  const { header, end } = run.state;
  if (end) throw new UsageError(`Run ${header.runId} was not interrupted: it is ${end.status}.`);
  return abandonStored(run, recoveryOptions(placeOf(run), host));
}

function hasApply(run: StoredRun): boolean {
  return childrenOf(run.stateDir, run.state.header.runId).some((part) => originOf(part)?.step === 'apply');
}

/** The run's own workspace, which need not be the one that the command was typed in. */
function placeOf({ root, stateDir, state }: StoredRun): WorkspacePaths {
  const folders = [join(root, state.header.cwd), root];
  return { ...locate(folders.find(existsSync) ?? root), root, stateDir };
}

/** A configuration file that a task broke must not stand in the way of undoing that. */
function recoveryOptions(place: WorkspacePaths, host: Host) {
  const { configSchema, readConfig } = configuration();
  try {
    return engineOptions(place, readConfig(place.workspace), host);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return engineOptions(place, configSchema.parse({}), host);
  }
}
