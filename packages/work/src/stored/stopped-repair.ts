// A repair that was cut short. Its accepted edits are stored, and a new run of its job takes them up.
import { resolve } from 'node:path';
import type { StoredRun, Values } from '#core';
import type { WorkspacePaths } from '#disk';
import type { FileRequest } from '../run-file';
import { originOf } from './origin';

/** Whether Ctrl-C or a budget has stopped a run's `fix` task, and the run has been rolled back. */
export function isStoppedRepair(run: StoredRun): boolean {
  const { end, outline, results, header } = run.state;
  const wasStopped = (id: string) =>
    results[id]?.status === 'cancelled' || results[id]?.outputs.stopped === 'over-budget';
  const isInPlace = originOf(run)?.step === 'work' && !header.guard?.proposes;
  return (
    isInPlace &&
    end?.status === 'rolled-back' &&
    outline.some(({ id, type }) => type === 'fix' && wasStopped(id))
  );
}

/** What starts a stopped repair again. */
export function requestAgain(
  run: StoredRun,
  { workspace }: WorkspacePaths,
  inputs: Values,
): FileRequest | undefined {
  const origin = originOf(run);
  if (origin?.step !== 'work' || !isStoppedRepair(run)) return undefined;
  const { header } = run.state;
  const { file, folder, base, agent, instincts } = origin.job;
  const stored = Object.entries(header.inputs).filter(([name]) => !header.withheld.includes(name));
  return {
    cwd: resolve(workspace, folder),
    file: resolve(workspace, file),
    inputs: { ...Object.fromEntries(stored), ...inputs },
    base,
    agent,
    instincts,
    budget: origin.budget,
  };
}
