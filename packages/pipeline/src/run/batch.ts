import { join } from 'node:path';
import type { Host } from '#checks';
import type { RunResult } from '#core';
import { makeIgnoredFolder, OUTPUTS } from '#disk';
import type { Attempts } from '../report/attempt';
import { type PipelineResult, writeResult } from '../report/result';
import { narrowToChanged } from './changed-only';
import { checkStages } from './check';
import { applyFixes, tryFormatTargets } from './edit';
import { knownFixesFor } from './known-fixes';
import { disownLateEdits } from './disown-stale-pass';
import { installIfBehind } from './packages';
import type { Batch, Pipeline } from './pipeline';

export interface BatchResult {
  results: PipelineResult[];
  /** The run that applied the fixes. */
  fixed?: RunResult;
  /** Why some stages were never reached. */
  stopped?: string;
  notes: string[];
}

/** Runs the pipelines of some projects together, and writes each one's results. */
export async function runPipelines(given: Batch, host: Host): Promise<BatchResult> {
  const { pipelines, notes } = narrowToChanged(given);
  const batch = { ...given, pipelines };
  const { workspace } = batch.place;
  makeIgnoredFolder(join(workspace, OUTPUTS));
  const attempts = new Map<Pipeline, Attempts>();
  const installed = await installIfBehind(batch, host);
  const fixed = faultOf(installed) ? undefined : await applyFixes(batch, host);
  const stopped =
    faultOf(installed) ??
    faultOf(fixed) ??
    faultOf(await tryFormatTargets(batch, attempts, host)) ??
    faultOf(await checkStages(batch, attempts, host));
  const results = batch.pipelines.map((pipeline) => ({
    ...writeResult(workspace, pipeline, attempts.get(pipeline) ?? {}, stopped),
    known: stopped ? undefined : knownFixesFor(batch.place, pipeline, attempts.get(pipeline) ?? {}),
  }));
  const passed = batch.pipelines.filter((_, index) => results[index]?.status === 'passed');
  disownLateEdits(batch.place, passed, batch.hashedAt);
  return { results, fixed, stopped, notes: [...(installed?.warnings ?? []), ...notes] };
}

function faultOf(run: RunResult | undefined): string | undefined {
  return !run || run.status === 'succeeded' ? undefined : (run.error?.message ?? run.status);
}
